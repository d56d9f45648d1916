// The driver of the state machine: it gathers the evidence on a saved order, and turns the action into steps.
import { ignoring, UnrecognisedResponse, MijnHostError } from "../api/errors";
import { OrderDetails } from "../api/types";
import { Context } from "../framework/context";
import { Step, warning } from "../framework/plan";
import { Action, decide, Evidence, Intent } from "./machine";
import { ignoreRemedy, openOrders, possibleOrders } from "./open-orders";
import { asksRetry, Order, Ordering, OwnedOrder, savedHint, spendRetry, Subject } from "./order";

const SEARCH_PATIENCE_MS = 60_000;

/** A subject, and how to find what its order delivered. */
export interface Delivery<Body> extends Subject {
  /** The ids of the objects that fit the order, from a read that started at `since` or later. */
  find(order: Order<Body>, since: number): Promise<string[] | "failed">;
}

interface Finding {
  evidence: Evidence;
  /** The API's words for a failure. */
  reason?: string;
  objectId?: string;
  orderId?: string;
  /** For an order without an id: how to rule out the open orders that may be it. */
  doubt?: string;
}

function judge({ orderId, state, errors, status }: OrderDetails): Finding {
  const reason = errors.join("; ") || status;
  return { orderId, reason, evidence: state === "open" && errors.length > 0 ? "held-up" : state };
}

async function findOrder(
  context: Context,
  subject: Subject,
  owned: Partial<OwnedOrder>,
  order: Order,
  since: number,
): Promise<Finding> {
  if (order.orderId) {
    // A finished order may stop being readable, so a refusal here proves nothing.
    const details = await context.api.orders.get(order.orderId).catch(ignoring("rejected", "not-found"));
    return details ? judge(details) : { evidence: "nothing" };
  }
  if (order.phase === "failed") return { evidence: "nothing" };
  const [first, ...more] = possibleOrders(context, await openOrders(context, since), subject, owned).filter(
    ({ orderId }) => !order.openBefore.includes(orderId),
  );
  if (!first) return { evidence: "nothing" };
  const doubt = ignoreRemedy(context, [first, ...more]);
  return more.length === 0 && first.names.includes(subject.name ?? "") ? judge(first) : { evidence: "open", doubt };
}

async function gather<Body extends object>(
  context: Context,
  delivery: Delivery<Body>,
  owned: Partial<OwnedOrder>,
  order: Order<Body>,
  intent: Intent,
): Promise<Finding> {
  // What writes an order off must not rest on a read from before the order's own.
  const since = () => (intent === "go-on" ? context.since : Date.now() + 1);
  const finding = await findOrder(context, delivery, owned, order, since());
  // A failed order owns nothing, so no object is looked for under its name.
  if (finding.evidence === "failed" || order.phase === "failed") return finding;
  const found = await delivery.find(order, since());
  const isOpen = finding.evidence === "open" || finding.evidence === "held-up";
  if (found === "failed")
    return isOpen ? finding : { ...finding, evidence: "failed", reason: "the registry reports that" };
  if (found.length === 0) return finding;
  // We may not know the word for a finished order, but only open ones are listed. While ours is, the object may be another's.
  const listed =
    isOpen &&
    (await openOrders(context, Date.now() + 1)).some(
      ({ orderId, state }) => orderId === finding.orderId && state === "open",
    );
  if (listed) return finding;
  return found.length > 1 ? { ...finding, evidence: "done" } : { ...finding, evidence: "appeared", objectId: found[0] };
}

const ORDER_AGAIN = "set retryOrder to any new string to order again";
const FORGET = "remove the resource from state with `pulumi state delete`";
const FORGET_IF_LOST = `it came to nothing, or another resource has taken what it delivered, ${FORGET}`;

function stepsFor(
  action: Action,
  subject: Subject,
  order: Order,
  { evidence, reason, objectId, doubt }: Finding,
): Step<OwnedOrder>[] {
  const what = `order${order.orderId ? ` ${order.orderId}` : ""} for ${subject.label}`;
  const unclear = `It is unclear whether the ${what} was placed: its answer was lost and nothing shows. Check the account's orders and invoices. If it is not there, ${ORDER_AGAIN}; if it delivered, ${subject.adoption()}.`;
  const delivered = `The ${what} may well have delivered, but we cannot tell what, so it is not placed again. Check the account. If it delivered, ${subject.adoption(objectId)}; if ${FORGET_IF_LOST}.`;
  const vanished =
    evidence === "nothing" && action === "wait" && `The API no longer shows the order. If ${FORGET_IF_LOST}.`;
  const wait = { what: `the ${what}`, hint: [savedHint(subject), doubt, vanished].filter(Boolean).join(" ") };
  switch (action) {
    case "take":
      return [];
    case "wait":
      return [{ wait, keepsLock: true }];
    case "search": {
      const giveUp =
        evidence === "done"
          ? { reason: delivered }
          : { reason: unclear, note: { order: { ...order, phase: "missing" as const } } };
      return [
        { wait: { ...wait, what: `a sign of the ${what}`, patienceMs: SEARCH_PATIENCE_MS, giveUp }, keepsLock: true },
      ];
    }
    case "keep":
      return [
        warning(`The ${what} is no longer needed, but may be paid for. It stays in state, for the next purchase.`),
      ];
    case "write-off":
      return [{ says: `Writes off the ${what}.` }];
    case "offer-retry": {
      if (evidence === "nothing" && order.phase === "missing") return [{ refusal: unclear }];
      const verdict = `${evidence === "held-up" ? "is held up by an error" : "failed"}${reason ? `: ${reason}` : ""}`;
      return [
        {
          refusal: `The ${what} ${verdict}. Check the order and any refund in the control panel; if it will not deliver, ${ORDER_AGAIN}.`,
        },
      ];
    }
    case "offer-adoption":
      return [{ refusal: delivered }];
    case "refuse-destroy":
      return [
        {
          refusal: `Cannot destroy yet: the ${what} may still deliver, or may have delivered unseen, and would then be billed. Destroy again once it has or, after checking the account, ${FORGET}.`,
        },
      ];
  }
}

export interface Followed {
  /** The id of what the order delivered. */
  delivered?: string;
  /** While the order stays in state, these say what happens to it. */
  steps: Step<never>[];
}

/** Takes the saved order, if there is one, a step further. It leaves state once it has delivered or is written off. */
export async function followOrder<Body extends object>(
  context: Context,
  delivery: Delivery<Body>,
  { owned, observed }: Ordering<Body>,
  wish: Exclude<Intent, "retry">,
  retryOrder?: string,
): Promise<Followed> {
  if (!owned.order) return { steps: [] };
  const intent = asksRetry(retryOrder, owned) ? "retry" : wish;
  const finding = await gather(context, delivery, owned, owned.order, intent).catch((error: unknown) => {
    throw error instanceof UnrecognisedResponse ? new MijnHostError(`${error.message} ${savedHint(delivery)}`) : error;
  });
  const orderId = owned.order.orderId ?? finding.orderId;
  const identified = orderId !== undefined && owned.order.phase !== "failed";
  const { phase, action } = decide(identified ? "placed" : owned.order.phase, finding.evidence, intent);
  const order = { ...owned.order, phase, orderId };
  const steps = stepsFor(action, delivery, order, finding) as Step<never>[];
  owned.order = action === "take" || action === "write-off" ? undefined : order;
  if (action === "write-off" && orderId) owned.writtenOff = [...(owned.writtenOff ?? []), orderId];
  if (action === "take") observed.orderId = orderId;
  if (intent === "retry" && action === "wait") {
    owned.usedRetries = spendRetry(retryOrder, owned);
    steps.push(warning("retryOrder changed, but the order is still open, so nothing is ordered again."));
  }
  return { delivered: action === "take" ? finding.objectId : undefined, steps };
}
