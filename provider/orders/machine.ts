// All that is decided about a saved order, for servers, certificates and domains alike.

/**
 * `unclear`: it was sent, and no answer came. `missing`: it was unclear, and a search for it found nothing.
 * A delivered order has no phase, as state then owns its object instead.
 */
export const PHASES = ["unclear", "missing", "placed", "failed"] as const;
/** What the API shows: the ordered object, or else the state of the order, or nothing. */
export const EVIDENCE = ["appeared", "open", "held-up", "done", "failed", "nothing"] as const;
/**
 * `retry`: retryOrder is new. `unwanted`: the inputs no longer call for an order.
 * `adopt`: adoptId names an object that is not known to be the order's.
 */
export const INTENTS = ["go-on", "retry", "unwanted", "adopt", "refresh", "destroy"] as const;

export type Phase = (typeof PHASES)[number];
export type Evidence = (typeof EVIDENCE)[number];
export type Intent = (typeof INTENTS)[number];

export type Action =
  /** Own the object. */
  | "take"
  /** Wait until the deadline. */
  | "wait"
  /** Wait a while for a sign of the order, or for the object of an order that is done. */
  | "search"
  /** Leave it in state. */
  | "keep"
  /** Forget it. The plan then orders afresh if the inputs call for that, with its consent, ceiling and price. */
  | "write-off"
  | "offer-retry"
  | "offer-adoption"
  | "refuse-adoption"
  | "refuse-destroy";

type Row = Record<Intent, Action>;

const row = (...actions: [Action, Action, Action, Action, Action, Action]) =>
  Object.fromEntries(INTENTS.map((intent, column) => [intent, actions[column]])) as Row;

const DELIVERED = row("take", "take", "keep", "refuse-adoption", "keep", "take");
/** The object has appeared after a search gave the order up, so it may be someone else's. */
const APPEARED_LATE = row("offer-adoption", "offer-adoption", "keep", "write-off", "keep", "refuse-destroy");
const OPEN = row("wait", "wait", "keep", "refuse-adoption", "keep", "refuse-destroy");
const DONE = row("search", "offer-adoption", "write-off", "write-off", "keep", "refuse-destroy");
const FAILED = row("offer-retry", "write-off", "write-off", "write-off", "write-off", "write-off");
/** Only the user can tell that these two will not deliver. */
const HELD_UP = row("offer-retry", "write-off", "keep", "offer-retry", "keep", "refuse-destroy");
const MISSING = row("offer-retry", "write-off", "keep", "write-off", "keep", "refuse-destroy");
const UNCLEAR = row("search", "write-off", "keep", "write-off", "keep", "refuse-destroy");
/** A finished order may stop being readable, so this one was most likely delivered. */
const VANISHED = row("wait", "offer-adoption", "keep", "write-off", "keep", "refuse-destroy");

const ACTIONS: Record<Evidence, Row | Record<Phase, Row>> = {
  appeared: { unclear: DELIVERED, placed: DELIVERED, missing: APPEARED_LATE, failed: FAILED },
  open: OPEN,
  "held-up": HELD_UP,
  done: DONE,
  failed: FAILED,
  nothing: { unclear: UNCLEAR, placed: VANISHED, missing: MISSING, failed: FAILED },
};

export function decide(phase: Phase, evidence: Evidence, intent: Intent): { phase: Phase; action: Action } {
  const rows = ACTIONS[evidence];
  // A failed order can be corrected in the control panel, and is then open again.
  const revived = phase === "failed" && (evidence === "open" || evidence === "held-up");
  return {
    phase: evidence === "failed" ? "failed" : revived ? "placed" : phase,
    action: ("placed" in rows ? rows[phase] : rows)[intent],
  };
}
