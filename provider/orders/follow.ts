// The driver of the state machine: it gathers the evidence on a saved order, and turns the action into steps.
import { ignoring, unlessUnrecognised, UnrecognisedResponse } from "../api/errors";
import { OrderDetails } from "../api/types";
import { Context } from "../framework/resource/context";
import { Props } from "../framework/resource/field";
import { own, Own, Patch, refuse, Step, wait, warning } from "../framework/resource/steps";
import { MijnHostError } from "../shared/errors";
import { afterNow, Freshness } from "../shared/freshness";
import { Action, decide, Evidence, Intent } from "./machine";
import { ignoreRemedy, openOrders, possibleOrders } from "./open-orders";
import { asksRetry, OrderContext, Ordered, OwnedOrder, savedHint, spendRetry, Subject } from "./order";

const SEARCH_PATIENCE_MS = 60_000;

/** A subject, and how to find and take what its order delivered. */
export interface Delivery<W = object, V = object> extends Subject {
  /** The ids of the objects that fit the order, from a read that is this fresh. */
  find(freshness: Freshness): Promise<string[] | "failed">;
  take(id: string): Patch<W, V>;
}

type SavedOrder = NonNullable<Ordered["order"]>;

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
  context: OrderContext,
  subject: Subject,
  order: SavedOrder,
  freshness: Freshness,
): Promise<Finding> {
  if (order.orderId) {
    // A finished order may stop being readable, so a refusal here proves nothing.
    const details = await context.api.orders.get(order.orderId).catch(ignoring("rejected", "not-found"));
    return details ? judge(details) : { evidence: "nothing" };
  }
  if (order.phase === "failed") return { evidence: "nothing" };
  const [first, ...more] = possibleOrders(context, await openOrders(context, freshness), subject).filter(
    ({ orderId }) => !order.openBefore.includes(orderId),
  );
  if (!first) return { evidence: "nothing" };
  const doubt = ignoreRemedy(context, [first, ...more]);
  return more.length === 0 && first.names.includes(subject.name ?? "") ? judge(first) : { evidence: "open", doubt };
}

async function gather(context: OrderContext, delivery: Delivery, order: SavedOrder, intent: Intent): Promise<Finding> {
  // Any other intent may write the order off. An older read could lack the object of an order that has just closed.
  const freshness = () => (intent === "go-on" ? context.freshness : afterNow());
  const finding = await findOrder(context, delivery, order, freshness());
  // A failed order owns nothing, so no object is looked for under its name.
  if (finding.evidence === "failed" || order.phase === "failed") return finding;
  const search = delivery.find(freshness());
  const found = intent === "adopt" ? ((await unlessUnrecognised(search)) ?? []) : await search;
  const isOpen = finding.evidence === "open" || finding.evidence === "held-up";
  if (found === "failed")
    return isOpen ? finding : { ...finding, evidence: "failed", reason: "the registry reports that" };
  if (found.length === 0 && (intent !== "adopt" || finding.doubt)) return finding;
  // We may not know the word for a finished order, but only open ones are listed. While ours is, the object may be another's.
  const listed =
    isOpen &&
    (await openOrders(context, afterNow())).some(
      ({ orderId, state }) => orderId === finding.orderId && state === "open",
    );
  // A name is unique, so the order can deliver no other object than the one that has it.
  if (listed) return { ...finding, objectId: delivery.name && found[0] };
  return found.length === 1
    ? { ...finding, evidence: "appeared", objectId: found[0] }
    : { ...finding, evidence: "done" };
}

const ORDER_AGAIN = "set retryOrder to any new string to order again";
const FORGET = "remove the resource from state with `pulumi state delete`";
const FORGET_IF_LOST = `it came to nothing, or another resource has taken what it delivered, ${FORGET}`;

const describeOrder = ({ orderId }: SavedOrder, { label }: Subject) =>
  `order${orderId ? ` ${orderId}` : ""} for ${label}`;

/** For an order that stays in state. */
function stepFor(action: Action, subject: Subject, order: SavedOrder, finding: Finding): Step<OwnedOrder> {
  const { evidence, reason, objectId, doubt = "" } = finding;
  const what = describeOrder(order, subject);
  const unclear = `It is unclear whether the ${what} was placed: its answer was lost and nothing shows. Check the account's orders and invoices. If it is not there, ${ORDER_AGAIN}; if it delivered, ${subject.adoption()}.`;
  const delivered = `The ${what} may well have delivered, but we cannot tell what, so it is not placed again. Check the account. If it delivered, ${subject.adoption(objectId)}; if ${FORGET_IF_LOST}.`;
  const vanished =
    evidence === "nothing" && action === "wait" && `The API no longer shows the order. If ${FORGET_IF_LOST}.`;
  const waiting = { hint: [savedHint(subject), doubt, vanished].filter(Boolean).join(" "), keepsLock: true };
  switch (action) {
    case "wait":
      return wait(`the ${what}`, waiting);
    case "search": {
      const giveUp =
        evidence === "done"
          ? { reason: delivered }
          : { reason: unclear, owned: { order: { ...order, phase: "missing" as const } } };
      return wait(`a sign of the ${what}`, { ...waiting, patienceMs: SEARCH_PATIENCE_MS, giveUp });
    }
    case "offer-retry": {
      if (evidence === "nothing" && order.phase === "missing") return refuse(unclear);
      const verdict = `${evidence === "held-up" ? "is held up by an error" : "failed"}${reason ? `: ${reason}` : ""}`;
      return refuse(
        `The ${what} ${verdict}. Check the order and any refund in the control panel; if it will not deliver, ${ORDER_AGAIN}.`,
      );
    }
    case "offer-adoption":
      return refuse(delivered);
    case "refuse-adoption":
      return refuse(
        `Nothing was adopted: the ${what} ${evidence === "open" ? "is still open" : `has delivered ${objectId}`}, and that would be billed outside state. Remove adoptId to follow the order. To give it up all the same, ${FORGET}. ${doubt}`.trim(),
      );
    case "refuse-destroy":
      return refuse(
        `Cannot destroy yet: the ${what} may still deliver, or may have delivered unseen, and would then be billed. Destroy again once it has or, after checking the account, ${FORGET}.`,
      );
    default:
      return warning(`The ${what} is no longer needed, but may be paid for. It stays in state, for the next purchase.`);
  }
}

/** What the program wants done with a saved order. */
export interface Instructions {
  intent: Exclude<Intent, "retry">;
  retryOrder?: string;
  adoptId?: string;
}

/** Takes the saved order, if there is one, a step further. It leaves state once it has delivered or is written off. */
export async function followOrder<W extends OwnedOrder, V extends { orderId?: string }>(
  context: OrderContext,
  delivery: Delivery<W, V>,
  instructions: Instructions,
): Promise<Step<W, V>[]> {
  const { order } = context.state.owned;
  return (order ? await follow(context, delivery, order, instructions) : []) as Step<W, V>[];
}

/** What is owned after a refresh, which drops an order that has failed and takes no delivery. */
export async function refreshOrder<O extends Ordered>(context: Context<{ owned: O }>, delivery: Delivery): Promise<O> {
  const { owned } = context.state;
  return {
    ...owned,
    ...(owned.order && (await follow(context, delivery, owned.order, { intent: "refresh" }))[0].owned),
  };
}

type Following = [Own<Props, Props>, ...Step<OwnedOrder>[]];

async function follow(
  context: OrderContext,
  delivery: Delivery,
  saved: SavedOrder,
  instructions: Instructions,
): Promise<Following> {
  const { owned } = context.state;
  const retries = asksRetry(instructions.retryOrder, owned);
  const asked = retries && instructions.intent !== "adopt" ? "retry" : instructions.intent;
  const finding = await gather(context, delivery, saved, asked).catch((error: unknown): Finding => {
    if (!(error instanceof UnrecognisedResponse)) throw error;
    // adoptId is the way out of answers that we cannot read.
    if (asked === "adopt") return { evidence: "nothing" };
    throw new MijnHostError(`${error.message} ${savedHint(delivery)}`);
  });
  const { evidence, objectId } = finding;
  if (asked === "adopt" && objectId === instructions.adoptId) return [own({ owned: { order: undefined } })];
  const intent = retries && evidence === "held-up" ? "retry" : asked;
  const orderId = saved.orderId ?? finding.orderId;
  const { phase, action } = decide(orderId && saved.phase !== "failed" ? "placed" : saved.phase, evidence, intent);
  const order = { ...saved, phase, orderId };
  if (action === "write-off") {
    const writtenOff = [owned.writtenOff ?? [], orderId ?? []].flat();
    return [
      own({ owned: { order: undefined, writtenOff }, says: `Writes off the ${describeOrder(order, delivery)}.` }),
    ];
  }
  if (action === "take") {
    const taken = delivery.take(objectId as string);
    return [own({ owned: { ...taken.owned, order: undefined }, seen: { ...taken.seen, orderId } })];
  }
  if (intent !== "retry" || action !== "wait")
    return [own({ owned: { order } }), stepFor(action, delivery, order, finding)];
  const says = "retryOrder changed, but the order is still open, so nothing is ordered again.";
  return [own({ owned: { order, usedRetries: spendRetry(instructions.retryOrder, owned) }, says, warns: true })];
}
