// All that is decided about a saved order, for servers, certificates and domains alike.

/**
 * `unclear`: it was sent, and no answer came. `missing`: it was unclear, and a search for it found nothing.
 * A delivered order has no phase, as state then owns its object instead.
 */
export const PHASES = ["unclear", "missing", "placed", "failed"] as const;
/** What the API shows: the ordered object, or else the state of the order, or nothing. */
export const EVIDENCE = ["appeared", "open", "held-up", "done", "failed", "nothing"] as const;
/** `retry`: retryOrder is new. `unwanted`: the inputs no longer call for an order. */
export const INTENTS = ["go-on", "retry", "unwanted", "refresh", "destroy"] as const;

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
  | "refuse-destroy";

type Row = Record<Intent, Action>;

const row = (goOn: Action, retry: Action, unwanted: Action, refresh: Action, destroy: Action): Row => ({
  "go-on": goOn,
  retry,
  unwanted,
  refresh,
  destroy,
});

const DELIVERED = row("take", "take", "keep", "keep", "take");
const UNPROVEN = row("offer-adoption", "offer-adoption", "keep", "keep", "refuse-destroy");
const OPEN = row("wait", "wait", "keep", "keep", "refuse-destroy");
const DONE = row("search", "offer-adoption", "write-off", "keep", "refuse-destroy");
const FAILED = row("offer-retry", "write-off", "write-off", "write-off", "write-off");
/** Only the user can tell that it will not deliver. */
const STUCK = row("offer-retry", "write-off", "keep", "keep", "refuse-destroy");
const UNCLEAR = row("search", "write-off", "keep", "keep", "refuse-destroy");
/** A finished order may stop being readable, so this one was most likely delivered. */
const VANISHED = row("wait", "offer-adoption", "keep", "keep", "refuse-destroy");

const ACTIONS: Record<Evidence, Row | Record<Phase, Row>> = {
  appeared: { unclear: DELIVERED, placed: DELIVERED, missing: UNPROVEN, failed: FAILED },
  open: OPEN,
  "held-up": STUCK,
  done: DONE,
  failed: FAILED,
  nothing: { unclear: UNCLEAR, placed: VANISHED, missing: STUCK, failed: FAILED },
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
