import { MijnHostClient } from "../api/client";
import { MijnHostError } from "../api/errors";
import { perAccount, Turn } from "../api/sharing";
import { OrderDetails } from "../api/types";
import { Context } from "../framework/lifecycle";
import { waitAWhile } from "../framework/wait";

const PATIENCE_MS = 120_000;

/** What an order is for. */
export interface Subject {
  kind: "vps" | "certificate" | "domain";
  /** The host or domain name, for orders that carry one. */
  name?: string;
}

const knownOrders = perAccount(() => new Map<string, Subject>());

/** Notes that a resource of this run holds the order. */
export function noteOrder(api: MijnHostClient, orderId: string | undefined, subject: Subject): void {
  if (orderId !== undefined) knownOrders(api).set(orderId, subject);
}

/** The open orders that could deliver this subject: all but those that clearly are for something else. */
export function possibleOrders(api: MijnHostClient, orders: OrderDetails[], { kind, name }: Subject): OrderDetails[] {
  return orders.filter((order) => {
    if (order.state !== "open" || api.ignoreOrders.includes(order.orderId)) return false;
    const known = knownOrders(api).get(order.orderId);
    if (known) return known.kind === kind && known.name === name;
    if (order.kinds.length > 0 && !order.kinds.includes(kind)) return false;
    return name === undefined || order.names.length === 0 || order.names.includes(name);
  });
}

/** A reason not to order yet, which may pass by itself. */
export class Obstacle extends MijnHostError {}

export function refuseOpenOrders(api: MijnHostClient, orders: OrderDetails[], subject: Subject): void {
  const ids = possibleOrders(api, orders, subject).map(({ orderId }) => orderId);
  if (ids.length === 0) return;
  throw new Obstacle(
    `Nothing was ordered: the open order ${ids.join(", ")} may be for this same ${subject.kind === "vps" ? "server" : subject.kind}, from an interrupted run. ` +
      `Run again once it has closed or, if it is for something else, set mijnhost:ignoreOrders to "${[...api.ignoreOrders, ...ids].join(",")}".`,
  );
}

/**
 * Looks until nothing is in the way, and throws the obstacle if it stays. `look` must only read. A `turn` is held on
 * return, but is given up between looks: the resource that will clear the way may be waiting for it.
 */
export async function waitForClearWay<T>(
  context: Context,
  look: (since: number) => Promise<T>,
  turn?: Turn,
): Promise<T> {
  let obstacle: Obstacle | undefined;
  const patience = Math.min(context.api.pace.scaled(PATIENCE_MS), (context.deadline - Date.now()) / 2);
  const clear = await waitAWhile(context, "earlier orders to be accounted for", patience, async (since) => {
    if (obstacle) await turn?.take();
    try {
      return await look(since);
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      obstacle = error;
      turn?.end();
      return undefined;
    }
  });
  if (clear === undefined)
    throw obstacle ?? new Obstacle("Nothing was ordered: the account could not be read in time. Run again.");
  return clear;
}
