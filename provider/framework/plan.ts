// A plan is a list of steps. The preview, the refusals, the prices and the writes all come from that one list.
import { MijnHostClient } from "../api/client";
import { MijnHostError } from "../api/errors";
import type { Context } from "./context";
import { Props } from "./field";
import { Refusal } from "./lifecycle";
import { formatLine, Line } from "./lines";

export interface Step<W = Props> extends Line {
  warns?: boolean;
  /** The consent that it lacks, or why it cannot be done, with the remedy. Then no step of the plan is taken. */
  refusal?: string;
  write?: Write<W>;
  wait?: Wait<W>;
  /** For a step of a delete: what to say instead, when another resource now holds the object. */
  ifHeld?: string;
  /** A lock that the plan took is kept for the next plan. */
  keepsLock?: boolean;
}

interface Action {
  /** Names it in messages, and tells it from the other steps of later plans. */
  what: string;
  /** How long to wait, at the default poll interval. `Infinity` is until the deadline. */
  patienceMs?: number;
  /** Added to any error that follows. */
  hint?: string;
}

/** It has had its effect once a new plan no longer holds it. */
export interface Write<W = Props> extends Action {
  /** Saved before it is sent, and taken back if it certainly had no effect. */
  note?: Partial<W>;
  send(api: MijnHostClient): Promise<unknown>;
  /** It is not sent again when its answer is lost. */
  once?: boolean;
  /** `send` does its own retries and read-back. After a `last` one, nothing more is planned. */
  confirmsItself?: true | "last";
}

/** It is over once a new plan no longer holds it. */
export interface Wait<W = Props> extends Action {
  /** The error when patience ends, and what to save with it. Omitted: the plan goes on without it. */
  giveUp?: { reason: string; note?: Partial<W> };
}

/** A write that confirms itself has failed, and has left the account as it was. */
export class NotCarriedOut extends MijnHostError {}

export const warning = (says: string): Step<never> => ({ says, warns: true });

/** Something is missing that an earlier resource of the run may still bring. So a preview only warns. */
export const missingForNow = ({ applying }: Context, reason: string): Step<never> =>
  applying
    ? { refusal: reason }
    : { ...warning(`Unless this run changes that first, it will fail: ${reason}`), unknown: true };

export function throwRefusals(context: Context, steps: Step[]): void {
  const reasons = steps.flatMap(({ refusal }) => (refusal === undefined ? [] : context.hide(refusal)));
  if (reasons.length > 0) throw new Refusal(...reasons);
}

/** Prints the lines that this run has not printed for the resource yet. */
export function announce({ log, memory }: Context, steps: Step[]): void {
  const notices: string[] = [];
  const warnings: string[] = [];
  for (const step of steps) {
    const { says, loses, warns } = step;
    const line = formatLine(step);
    if (says === undefined || memory.announced.has(line)) continue;
    memory.announced.add(line);
    (loses || warns ? warnings : notices).push(line);
  }
  if (notices.length > 0) log.notice(notices.join("\n"));
  if (warnings.length > 0) log.warn(warnings.join("\n"));
}
