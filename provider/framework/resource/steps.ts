// A plan is a value. The preview, the refusals, the prices and the writes all come from its steps.
// `W` is what a resource owns, and `V` its inputs and outputs.
import { MijnHostClient } from "../../api/client";
import { Line } from "../format/lines";
import { RemoteObject } from "../program/remote-object";
import { Frozen } from "./field";

/** A change to state, which only the framework makes. */
export interface Patch<W = never, V = never> {
  owned?: Frozen<Partial<W>>;
  seen?: Frozen<Partial<V>>;
  /** It is added to `thisRun`. */
  event?: RunEvent;
}

/** Something that a later plan of the same create or update must know has happened, and that no later run may see. */
export type RunEvent = string & { readonly brand: "RunEvent" };

export const runEvent = (description: string): RunEvent => description as RunEvent;

export interface Plan<W = never, V = never> {
  seen?: Frozen<Partial<V>>;
  steps: Step<W, V>[];
}

export type Step<W = never, V = never> = Write<W, V> | Own<W, V> | Wait<W> | Later | Refuse | Note;

/** What a write is sent with. Only a write's `send` gets one, so a plan cannot write. */
export interface Sender {
  /** It resends nothing, as a write is only sent again after a new read. */
  api: MijnHostClient;
  /** When waits give up, in milliseconds since the epoch. */
  deadline: number;
  say: (lines: Line[]) => void;
  progress: (message: string) => void;
}

interface Action extends Line {
  /** Names it in messages, and tells it from the other steps of later plans. */
  what: string;
  /** For a step that a run may take several times: it is a new step when this differs. */
  round?: string | number;
  /** How long to wait, at the default poll interval. `Infinity` is until the deadline. */
  patienceMs?: number;
  /** Added to any error that follows. */
  hint?: string;
  /** A lock that the plan took is kept for the next plan. */
  keepsLock?: boolean;
}

/** Sends something, to any service. It has had its effect once a new plan no longer holds it. */
export interface Write<W = never, V = never> extends Action {
  kind: "write";
  /** Saved before it is sent, and taken back if it certainly had no effect. */
  first?: Patch<W, V>;
  /** It returns what the answer proves. With `save`, it keeps what is proven halfway, in case the rest fails. */
  send(sender: Sender, save: (patch: Patch<W, V>) => void): Promise<Patch<W, V> | void>;
  /** It is not sent again when its answer is lost. */
  once?: boolean;
  /** `send` does its own retries and read-back. After a `last` one, nothing more is planned. */
  confirmsItself?: true | "last";
  /** It changes only state, so a read-only run may take it. */
  local?: boolean;
}

/** Patches state and sends nothing. If that changes anything, the rest of the plan is dropped, and made again. */
export interface Own<W = never, V = never> extends Line, Patch<W, V> {
  kind: "own";
  /** It takes an object that this resource did not order, so a review must ask whose that is. */
  adopts?: boolean;
}

/** It is over once a new plan no longer holds it. */
export interface Wait<W = never> extends Action {
  kind: "wait";
  /** The error when patience ends, and what to save with it. Omitted: the plan goes on without it. */
  giveUp?: Patch<W> & { reason: string };
  /** The next step is safe only after all of it, so the deadline fails the run, where otherwise it ends the patience. */
  inFull?: boolean;
}

/** Others must act first. The run ends here and succeeds, and a later one goes on. */
export interface Later extends Line {
  kind: "later";
}

/** The consent that is missing, or why it cannot be done, with the remedy. Then nothing is sent. */
export interface Refuse {
  kind: "refuse";
  reason: string;
  /** What a preview prints instead of failing, as an earlier resource of the run may still remove the cause. */
  atPreview?: Line;
  /** The object that is missing. If a resource of another provider holds it, a preview only warns. */
  missing?: RemoteObject;
}

export interface Note extends Line {
  kind: "note";
  /** Parts that the inputs declare and that are there already, so that a resource on its way out may hold them. */
  takesOver?: RemoteObject;
}

type Rest<S> = Omit<S, "kind" | "what">;

export const write = <W = never, V = never>(what: string, rest: NoInfer<Rest<Write<W, V>>>): Write<W, V> => ({
  kind: "write",
  what,
  ...rest,
});
export const own = <W = never, V = never>(patch: NoInfer<Rest<Own<W, V>>>): Own<W, V> => ({ ...patch, kind: "own" });
export const wait = <W = never>(what: string, rest?: Rest<Wait<W>>): Wait<W> => ({ kind: "wait", what, ...rest });
export const later = (says: string): Later => ({ kind: "later", says });
export const refuse = (reason: string, atPreview?: Line): Refuse => ({ kind: "refuse", reason, atPreview });
export const note = (says: string, line?: Rest<Note>): Note => ({ kind: "note", says, ...line });
export const warning = (says: string): Note => note(says, { warns: true });

export const isRefused = (value: unknown): value is Refuse => (value as Partial<Refuse> | undefined)?.kind === "refuse";

export const missingForNow = (reason: string): Refuse =>
  refuse(reason, { says: `Unless this run changes that first, it will fail: ${reason}`, warns: true, unknown: true });
