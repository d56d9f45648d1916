// Every write is sent from here: plan, take the first step, and plan again from new reads until nothing is left.
import { isApiError } from "../../api/errors";
import {
  Cancelled,
  isRefusal,
  isTransient,
  messageOf,
  MijnHostError,
  READ_ONLY_REMEDY,
  RequestError,
} from "../../shared/errors";
import { afterNow, Freshness, since } from "../../shared/freshness";
import { Pace, PROGRESS_GAP_MS } from "../../shared/pace";
import { Line } from "../format/lines";
import { Props, sameValue } from "../resource/field";
import { hasHappened, patched, State } from "../resource/state";
import { isRefused, Own, Patch, Plan, Sender, Step, Wait, Write } from "../resource/steps";
import { Operation, ReadRules } from "./operation";

import type { Mutex } from "async-mutex";

const READ_BACK_PATIENCE_MS = 30_000;
const MOST_SENDS = 6;
const MOST_OWN_STEPS = 100;

export type Planner = (rules: ReadRules) => Promise<Plan<Props, Props>>;
type Action = Write<Props, Props> | Wait<Props>;

const keyOf = ({ what, round }: Action) => `${what} ${round}`;

const differs = (now: Props, patch: Props = {}) => Object.keys(patch).some((key) => !sameValue(patch[key], now[key]));

const changesState = (state: State, { owned, seen, event }: Own<Props, Props>) =>
  differs(state.owned, owned) || differs(state.observed, seen) || (event !== undefined && !hasHappened(state, event));

/**
 * Plans, and takes the `own` steps, which a preview can do too. It gives those, and then the steps of the last plan, in
 * which an `own` step that changes nothing is only a note.
 */
export async function settle(operation: Operation, plan: () => ReturnType<Planner>): Promise<Step<Props, Props>[]> {
  for (const taken: Own<Props, Props>[] = []; taken.length < MOST_OWN_STEPS;) {
    const { seen, steps } = await plan();
    const state = (operation.state = patched(operation.state, { seen }));
    const next = steps.find((step) => isRefused(step) || (step.kind === "own" && changesState(state, step)));
    if (next?.kind !== "own")
      return [...taken, ...steps.map((step) => (step.kind === "own" ? { ...step, kind: "note" as const } : step))];
    operation.state = patched(operation.state, next);
    taken.push(next);
  }
  throw new Error(`The plan of the ${operation.name} does not settle. Report this as a bug.`);
}

export const linesOf = (steps: Step<Props, Props>[]): Line[] =>
  steps.map((step) => (isRefused(step) ? (step.atPreview ?? {}) : step));

/** How a write or wait has fared so far. */
interface Attempt {
  action: Action;
  startedAt: number;
  polls: number;
  sends: number;
  /** Why the last send failed. */
  error?: unknown;
  /** Takes back what was saved before the last send. */
  undo?: () => void;
  over?: boolean;
}

class Application {
  private readonly attempts = new Map<string, Attempt>();
  private readonly pace: Pace;
  /** What is under way while the next plan is made. */
  private current?: Attempt;
  private releases: (() => void)[] = [];
  private reportedAt = 0;
  private freshness = since(Date.now());

  constructor(
    private readonly operation: Operation,
    private readonly plan: Planner,
  ) {
    this.pace = operation.run.rules.pace;
  }

  async run(): Promise<void> {
    try {
      while (await this.takeStep());
    } catch (error) {
      const hint = this.current?.action.hint;
      throw hint && !messageOf(error).includes(hint) ? new MijnHostError(`${messageOf(error)} ${hint}`) : error;
    } finally {
      this.unlock();
    }
  }

  /** False when there is nothing more to do in this run. */
  private async takeStep(): Promise<boolean> {
    const { operation } = this;
    const steps = await this.planThroughFaults();
    this.current = undefined;
    operation.refuse(steps.filter(isRefused).map(({ reason }) => reason));
    operation.say(linesOf(steps));
    const step = steps.find(
      (each) => each.kind === "later" || ("what" in each && !this.attempts.get(keyOf(each))?.over),
    );
    if (step?.kind !== "write" && step?.kind !== "wait") return false;
    if (!step.keepsLock) this.unlock();
    const attempt = this.attempts.get(keyOf(step)) ?? { startedAt: Date.now(), polls: 0, sends: 0, action: step };
    this.attempts.set(keyOf(step), Object.assign(attempt, { action: step }));
    await (step.kind === "write" ? this.write(step, attempt) : this.wait(step, attempt));
    return step.kind === "wait" || step.confirmsItself !== "last";
  }

  private async lock(mutexes: Mutex[]): Promise<Freshness> {
    if (this.releases.length > 0) return this.freshness;
    for (const mutex of mutexes) this.releases.push(await mutex.acquire());
    return (this.freshness = afterNow());
  }

  private unlock(): void {
    for (const release of this.releases.splice(0)) release();
  }

  /** Once something is under way, an outage is waited out. */
  private async planThroughFaults(): Promise<Step<Props, Props>[]> {
    for (;;) {
      try {
        return await settle(this.operation, () =>
          this.plan({ freshness: this.freshness, lock: (mutexes) => this.lock(mutexes) }),
        );
      } catch (error) {
        if (!isTransient(error) || !this.current || !this.hasPatience(this.current)) throw error;
        await this.poll(this.current, ` The last poll failed: ${error.message}`);
      }
    }
  }

  private hasPatience({ action, startedAt, polls }: Attempt): boolean {
    const patienceMs = action.patienceMs ?? (action.kind === "write" ? READ_BACK_PATIENCE_MS : Infinity);
    return polls < 2 || Date.now() - startedAt < this.pace.scaled(patienceMs);
  }

  private async poll(attempt: Attempt, lastFault = ""): Promise<void> {
    const { deadline, log } = this.operation;
    this.current = attempt;
    const now = Date.now();
    const seconds = Math.round((now - attempt.startedAt) / 1000);
    const remedy =
      "inFull" in attempt.action && attempt.action.inFull
        ? "That wait must pass within one run, so raise customTimeouts"
        : "Run `pulumi up` again to keep waiting. To wait longer, raise customTimeouts";
    if (now >= deadline)
      throw new MijnHostError(
        `Timed out after ${seconds} s waiting for ${attempt.action.what}. ${remedy}; a create that is resumed counts as an update.${lastFault}`,
      );
    if (now - this.reportedAt >= PROGRESS_GAP_MS) {
      log.progress(`Waiting for ${attempt.action.what} (${seconds} s)`);
      this.reportedAt = now;
    }
    // Polls fall on the clock's multiples of the delay, so that waiting resources can share their reads.
    const delay = this.pace.pollDelay(attempt.polls++);
    await this.pace.sleep(Math.min(delay - (now % delay), deadline - now));
    this.freshness = since(Math.max(now, Date.now() - delay / 2));
  }

  private async wait({ giveUp, patienceMs, inFull }: Wait<Props>, attempt: Attempt): Promise<void> {
    const { operation } = this;
    // What is waited for, such as a lock, may be why a write was refused. So that write starts afresh.
    for (const [key, { error }] of this.attempts) if (isRefusal(error)) this.attempts.delete(key);
    const ends = patienceMs !== undefined && !inFull && Date.now() >= operation.deadline;
    if (this.hasPatience(attempt) && !ends) return this.poll(attempt);
    attempt.over = true;
    if (!giveUp) return;
    operation.state = patched(operation.state, giveUp);
    throw new MijnHostError(giveUp.reason);
  }

  /** A write that is still planned after it was sent has had no effect so far. */
  private async write(write: Write<Props, Props>, attempt: Attempt): Promise<void> {
    const { error, sends } = attempt;
    const isLate = Date.now() >= this.operation.deadline;
    const mayHaveEffect = sends > 0 && (error === undefined || (write.once && !isRefusal(error)));
    if (mayHaveEffect && this.hasPatience(attempt)) return this.poll(attempt);
    if (mayHaveEffect && error === undefined)
      throw new MijnHostError(
        `The API accepted ${write.what}, but does not show it. Check the control panel, then run again.`,
      );
    // Its answer was lost, and reads have long shown nothing of it.
    if (mayHaveEffect) attempt.undo?.();
    const maySendAgain = isTransient(error) && !isLate && (sends < MOST_SENDS || isApiError(error, "rate-limit"));
    if (sends > 0 && (mayHaveEffect || !maySendAgain)) throw error as Error;
    if (write.cost && !write.loses && isLate)
      throw new MijnHostError("Nothing was ordered: the timeout passed first. Raise customTimeouts and run again.");
    if (!write.local && this.operation.run.rules.readOnly)
      throw new RequestError(`The provider is read-only, so it did not send ${write.what}. ${READ_ONLY_REMEDY}`);
    if (this.pace.signal.aborted) throw new Cancelled();
    await this.send(write, attempt);
  }

  private async send(write: Write<Props, Props>, attempt: Attempt): Promise<void> {
    const { operation, pace } = this;
    const before = operation.state;
    attempt.undo = () => (operation.state = before);
    operation.state = { ...patched(before, write.first ?? {}), unfinished: true };
    this.current = Object.assign(attempt, { sends: attempt.sends + 1, startedAt: Date.now(), error: undefined });
    try {
      const save = (patch: Patch<Props, Props>) => void (operation.state = patched(operation.state, patch));
      save((await write.send(senderOf(operation), save)) ?? {});
      attempt.over = write.confirmsItself !== undefined;
    } catch (error) {
      if (isRefusal(error)) {
        attempt.undo();
        this.current = undefined;
      }
      // A refusal can mean that it was done before, or that the object is busy. The next plan shows which.
      if (write.confirmsItself || !(isTransient(error) || isRefusal(error))) throw error;
      attempt.error = error;
      if (isTransient(error)) await pace.sleep(pace.scaled(500 * 2 ** Math.min(attempt.sends, MOST_SENDS)));
    }
    this.freshness = afterNow();
  }
}

const senderOf = (operation: Operation): Sender => ({
  // A write to another service needs no API key.
  get api() {
    return operation.client({ resend: false });
  },
  deadline: operation.deadline,
  say: operation.say,
  progress: operation.log.progress,
});

export const apply = (operation: Operation, plan: Planner): Promise<void> => new Application(operation, plan).run();
