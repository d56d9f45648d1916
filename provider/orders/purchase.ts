// Buying once: placing an order, following it, and picking it up again in a later run.
import { ignoring, isRefusal, messageOf, MijnHostError } from "../api/errors";
import { OrderDetails } from "../api/types";
import { Context, Draft } from "../framework/lifecycle";
import { TimedOut, waitAWhile, waitFor } from "../framework/wait";
import { noteOrder, possibleOrders, Subject } from "./open-orders";

const LOST_ANSWER_PATIENCE_MS = 60_000;

/** What state holds of an order that has not delivered yet. */
export interface PendingOrder {
  /** `unclear`: the answer was lost, so we do not know whether there is an order. */
  phase: "unclear" | "pending" | "failed";
  orderId?: string;
  /** What was ordered, without secrets. */
  body: object;
  retryOrder?: string;
  openBefore: string[];
  packagesBefore?: string[];
}

export type OrderDraft = Draft<{ orderId?: string }, { order?: PendingOrder }>;

export interface Goods<T> extends Subject {
  label: string;
  /** How to settle by hand an order that delivered unseen. */
  settleByHand: string;
  /** The proof of delivery. It only reads. */
  find(order: PendingOrder, since: number): Promise<T | undefined>;
}

type OrderSighting = { state: "open" | "unknown" } | { state: "failed" | "stalled"; reason: string };
type Sighting<T> = { delivered: T } | OrderSighting;

/** Sends the order. From here on the draft exists, unless the API refuses. */
export async function placeOrder<T>(
  context: Context,
  goods: Goods<T>,
  draft: OrderDraft,
  details: Omit<PendingOrder, "phase">,
  send: () => Promise<string | undefined>,
): Promise<PendingOrder> {
  if (Date.now() >= context.deadline)
    throw new MijnHostError(
      `Nothing was ordered: the timeout passed before ${goods.label} could be. Raise customTimeouts and run again.`,
    );
  const before = { exists: draft.exists, order: draft.memo.order };
  const order: PendingOrder = { ...details, phase: "unclear" };
  draft.exists = true;
  draft.memo.order = order;
  try {
    order.orderId = await send();
    order.phase = "pending";
    context.log.progress(`Ordered ${goods.label}${order.orderId ? ` (order ${order.orderId})` : ""}`);
  } catch (error) {
    if (isRefusal(error)) {
      draft.exists = before.exists;
      draft.memo.order = before.order;
      throw error;
    }
    context.log.warn(
      `The answer to the order for ${goods.label} was lost; looking for its effect instead of ordering again. ${messageOf(error)}`,
    );
  }
  draft.values.orderId = order.orderId;
  noteOrder(context.api, order.orderId, goods);
  return order;
}

function judge(order: OrderDetails | undefined): OrderSighting {
  if (!order || order.state === "done") return { state: "unknown" };
  const reason = order.errors.join("; ") || (order.status ?? "");
  if (order.state === "failed") return { state: "failed", reason };
  return order.errors.length > 0 ? { state: "stalled", reason } : { state: "open" };
}

async function lookAtOrder({ api }: Context, goods: Subject, order: PendingOrder): Promise<OrderSighting> {
  // A finished order may stop being readable, so a refusal here proves nothing.
  if (order.orderId) return judge(await api.orders.get(order.orderId).catch(ignoring("rejected", "not-found")));
  const candidates = possibleOrders(api, await api.orders.list(), goods).filter(
    ({ orderId }) => !order.openBefore.includes(orderId),
  );
  return { state: candidates.length > 0 ? "open" : "unknown" };
}

async function look<T>(context: Context, goods: Goods<T>, order: PendingOrder, since: number): Promise<Sighting<T>> {
  const delivered = await goods.find(order, since);
  if (delivered !== undefined) return { delivered };
  return lookAtOrder(context, goods, order);
}

/** One look whose answer holds: the order is read first, so that it cannot close unseen between the two reads. */
async function lookCarefully<T>(context: Context, goods: Goods<T>, order: PendingOrder): Promise<Sighting<T>> {
  const sighting = await lookAtOrder(context, goods, order);
  const delivered = await goods.find(order, Date.now() + 1);
  return delivered === undefined ? sighting : { delivered };
}

const orderName = (goods: Goods<unknown>, { orderId }: PendingOrder) =>
  `order${orderId ? ` ${orderId}` : ""} for ${goods.label}`;

/** An end to the wait whose message already gives the remedy. */
class Verdict extends MijnHostError {}

const ORDER_AGAIN = "set retryOrder to any new string to order again";

/** Waits for the order to deliver. Whatever it throws leaves the order in the draft. */
export async function followOrder<T>(context: Context, goods: Goods<T>, order: PendingOrder): Promise<T> {
  const what = orderName(goods, order);
  const probe = async (since: number) => {
    const sighting = await look(context, goods, order, since);
    if (!("reason" in sighting)) return sighting;
    if (sighting.state === "failed") order.phase = "failed";
    const verdict = sighting.state === "failed" ? "failed" : "is held up by an error";
    throw new Verdict(
      `The ${what} ${verdict}: ${sighting.reason}. Check the order and any refund in the control panel; if it will not deliver, ${ORDER_AGAIN}.`,
    );
  };
  try {
    if (order.phase === "unclear") {
      const trace = await waitAWhile(
        context,
        `a sign of the ${what}`,
        context.api.pace.scaled(LOST_ANSWER_PATIENCE_MS),
        async (since) => {
          const sighting = await probe(since);
          return "state" in sighting && sighting.state === "unknown" ? undefined : sighting;
        },
      );
      if (!trace)
        throw new Verdict(
          `It is unclear whether the ${what} was placed: its answer was lost and nothing shows. Check the account's orders and invoices. If it is not there, ${ORDER_AGAIN}; if it delivered, ${goods.settleByHand}.`,
        );
      if ("delivered" in trace) return trace.delivered;
    }
    return await waitFor(context, `the ${what}`, async (since) => {
      const sighting = await probe(since);
      return "delivered" in sighting ? sighting.delivered : undefined;
    });
  } catch (error) {
    if (error instanceof Verdict) throw error;
    const lapsed = error instanceof TimedOut ? ` If the account shows that it came to nothing, ${ORDER_AGAIN}.` : "";
    throw new MijnHostError(
      `${messageOf(error)} The ${what} is saved in state and is not placed again. If it has delivered, ${goods.settleByHand}.${lapsed}`,
    );
  }
}

/** Only a new string counts, so removing `retryOrder` orders nothing. */
export const asksRetry = (retryOrder: string | undefined, before: string | undefined): boolean =>
  retryOrder !== undefined && retryOrder !== before;

/** The saved order to go on with, or undefined when the user asked for another and this one shows no life. */
export async function orderToResume<T>(
  context: Context,
  goods: Goods<T>,
  order: PendingOrder | undefined,
  retryOrder: string | undefined,
): Promise<PendingOrder | undefined> {
  if (!order) return undefined;
  noteOrder(context.api, order.orderId, goods);
  if (!asksRetry(retryOrder, order.retryOrder)) return order;
  const sighting = await lookCarefully(context, goods, order);
  if ("state" in sighting && sighting.state !== "open") {
    // The user has written this order off, so it must not stand in the way of the next.
    if (order.orderId) context.api.ignoreOrders.push(order.orderId);
    return undefined;
  }
  context.log.warn(
    `retryOrder changed, but the ${orderName(goods, order)} is still open or has delivered, so nothing is ordered again.`,
  );
  order.retryOrder = retryOrder;
  return order;
}

/** For refresh: only the API's word that the order failed lets us drop it. */
export async function hasFailed<T>(context: Context, goods: Goods<T>, order: PendingOrder): Promise<boolean> {
  const { state } = await lookAtOrder(context, goods, order);
  if (state !== "failed" && !(state === "unknown" && order.phase === "failed")) return false;
  return (await goods.find(order, Date.now())) === undefined;
}

/** For destroy: what the order delivered, or undefined if it failed. An order that may still deliver is an error. */
export async function deliveryToDestroy<T>(
  context: Context,
  goods: Goods<T>,
  order: PendingOrder,
): Promise<T | undefined> {
  const sighting = await lookCarefully(context, goods, order);
  if ("delivered" in sighting) return sighting.delivered;
  if (sighting.state === "failed" || (sighting.state === "unknown" && order.phase === "failed")) return undefined;
  throw new MijnHostError(
    `Cannot destroy yet: the ${orderName(goods, order)} may still deliver, and would then be billed unseen. ` +
      "Destroy again once it has or, after checking the account, forget it with `pulumi state delete`.",
  );
}
