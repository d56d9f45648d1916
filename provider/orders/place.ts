// How every order begins, for servers, certificates and domains alike.
import { MijnHostClient } from "../api/client";
import { Line } from "../framework/format/lines";
import { Patch, warning, Write, write } from "../framework/resource/steps";
import { isRefusal, messageOf } from "../shared/errors";
import { afterNow, Freshness } from "../shared/freshness";
import { openOrders, waitForOpenOrders } from "./open-orders";
import { Order, OrderContext, Ordered, OwnedOrder, savedHint, spendRetry, Subject } from "./order";

interface Placing<Body, W, V> extends Line {
  order: Omit<Order<Body>, "phase" | "openBefore">;
  retryOrder: string | undefined;
  /** What else to save with the order. */
  first?: Patch<W, V>;
  /** It gives the order's id. */
  send: (api: MijnHostClient) => Promise<string | undefined>;
}

/** The order is in state before it is sent. When its answer is lost, the next plan looks for its effect. */
function orderStep<Body extends object, W extends OwnedOrder<Body>, V extends { orderId?: string }>(
  subject: Subject,
  owned: Ordered,
  openBefore: string[],
  { order: ordered, retryOrder, first, send, ...line }: Placing<Body, W, V>,
): Write<W, V> {
  const order = { ...ordered, openBefore };
  const { label } = subject;
  const step = write<object, object>(`the order for ${label} to be answered`, {
    ...line,
    first: {
      owned: { ...first?.owned, order: { ...order, phase: "unclear" }, usedRetries: spendRetry(retryOrder, owned) },
      seen: { ...first?.seen, orderId: undefined },
    },
    once: true,
    keepsLock: true,
    patienceMs: Infinity,
    hint: savedHint(subject),
    async send({ api, say, progress }) {
      try {
        const orderId = await send(api);
        progress(`Ordered ${label}${orderId ? ` (order ${orderId})` : ""}`);
        return { owned: { order: { ...order, phase: "placed", orderId } }, seen: { orderId } };
      } catch (error) {
        if (isRefusal(error)) throw error;
        const lost = `The answer to the order for ${label} was lost; looking for its effect instead of ordering again.`;
        return say([warning(`${lost} ${messageOf(error)}`)]);
      }
    },
  });
  return step as Write<W, V>;
}

/**
 * A killed run may have ordered the same already. So this reads the open orders, and then what the account holds. In that
 * sequence, an order that closes between the two reads has its object in the second.
 */
export async function beginOrder<T>(
  context: OrderContext,
  subject: Subject,
  readExisting: (freshness: Freshness) => Promise<T>,
) {
  const orders = await openOrders(context);
  const existing = await readExisting(context.freshness === "any" ? "any" : afterNow());
  const openBefore = orders.map(({ orderId }) => orderId);
  return {
    existing,
    /** They go before the order. */
    waits: waitForOpenOrders(context, orders, subject),
    place: <Body extends object, W extends OwnedOrder<Body>, V extends { orderId?: string }>(
      placing: Placing<Body, W, V>,
    ) => orderStep(subject, context.state.owned, openBefore, placing),
  };
}
