// An open order that no resource knows may be ours, from a killed run.
import { OrderDetails } from "../api/types";
import { OrderFact } from "../facts/order";
import { Context } from "../framework/resource/context";
import { sharedRead } from "../framework/resource/shared-read";
import { wait, Wait } from "../framework/resource/steps";
import { OrderContext, Subject } from "./order";

const PATIENCE_MS = 120_000;

const orderList = sharedRead((api) => api.orders.list());

export const openOrders = (context: Context, freshness = context.freshness): Promise<OrderDetails[]> =>
  context.shared(orderList).get(freshness);

/** The open orders that could deliver this subject: all but those that clearly are for something else. */
export function possibleOrders(context: OrderContext, orders: OrderDetails[], { kind, name }: Subject): OrderDetails[] {
  const { writtenOff = [] } = context.state.owned;
  return orders.filter(({ orderId, state, kinds, names }) => {
    if (state !== "open" || [...context.api.ignoreOrders, ...writtenOff].includes(orderId)) return false;
    const followed = context.program.find(OrderFact, orderId);
    // Another resource's order is not ours. But if orders of this kind carry no name, their objects cannot be told apart.
    if (followed) return name === undefined && followed.kind === kind;
    if (kinds.length > 0 && !kinds.includes(kind)) return false;
    return name === undefined || names.length === 0 || names.includes(name);
  });
}

/** Waits for a reason not to order, which may pass by itself. */
export const waitForObstacle = (says: string, remedy: string): Wait =>
  wait("earlier orders to be accounted for", {
    says: `${says} The order waits a while for that to be settled.`,
    warns: true,
    patienceMs: PATIENCE_MS,
    giveUp: { reason: `Nothing was ordered. ${says} ${remedy}` },
  });

const idsOf = (orders: OrderDetails[]) => orders.map(({ orderId }) => orderId);

export const ignoreRemedy = ({ api }: Context, orders: OrderDetails[]): string =>
  `If the open order ${idsOf(orders).join(", ")} is for something else, set mijnhost:ignoreOrders to "${[...api.ignoreOrders, ...idsOf(orders)].join(",")}".`;

export function waitForOpenOrders(context: OrderContext, orders: OrderDetails[], subject: Subject): Wait[] {
  const possible = possibleOrders(context, orders, subject);
  if (possible.length === 0) return [];
  const says = `The open order ${idsOf(possible).join(", ")} may be for ${subject.label} too, from an interrupted run.`;
  return [waitForObstacle(says, `Run again once it has closed. ${ignoreRemedy(context, possible)}`)];
}
