// The one door for writes: plan, take the first step, and plan again from new reads until nothing is left.
import { isApiError, isRefusal, isTransient, messageOf, MijnHostError } from "../api/errors";
import { Context } from "./context";
import { announce, NotCarriedOut, Step, throwRefusals, Wait, Write } from "./plan";
import { Saved } from "./state";

const READ_BACK_PATIENCE_MS = 30_000;
const PROGRESS_GAP_MS = 15_000;
const MOST_SENDS = 6;

/** How a write or wait has fared so far. */
interface Attempt {
  action: Write | Wait;
  startedAt: number;
  polls: number;
  sends: number;
  /** Why the last send failed. */
  error?: unknown;
  /** Takes back the note of the last send. */
  undo?: () => void;
  over?: boolean;
}

class Application {
  private readonly attempts = new Map<string, Attempt>();
  /** What is under way while the next plan is made. */
  private current?: Attempt;
  private reportedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly draft: Saved,
    private readonly plan: () => Promise<Step[]>,
  ) {}

  get hint(): string | undefined {
    return this.current?.action.hint;
  }

  async run(): Promise<void> {
    for (;;) {
      const steps = await this.planThroughFaults();
      this.context.claims.update(this.context.name, this.draft);
      const step = steps.find((each) => this.isOpen(each.write ?? each.wait));
      if (!step?.keepsLock) this.context.unlock();
      this.current = undefined;
      throwRefusals(this.context, steps);
      announce(this.context, steps);
      if (step?.write) await this.write(step, step.write, this.attemptAt(step.write));
      else if (step?.wait) await this.wait(step.wait, this.attemptAt(step.wait));
      if (!step || step.write?.confirmsItself === "last") return;
    }
  }

  private isOpen(action: Write | Wait | undefined): boolean {
    return action !== undefined && !this.attempts.get(action.what)?.over;
  }

  private attemptAt(action: Write | Wait): Attempt {
    const attempt = this.attempts.get(action.what) ?? { action, startedAt: Date.now(), polls: 0, sends: 0 };
    this.attempts.set(action.what, Object.assign(attempt, { action }));
    return attempt;
  }

  /** Once something is under way, an outage is waited out. */
  private async planThroughFaults(): Promise<Step[]> {
    for (;;) {
      try {
        return await this.plan();
      } catch (error) {
        if (!isTransient(error) || !this.current || !this.hasPatience(this.current)) throw error;
        await this.poll(this.current, ` The last poll failed: ${error.message}`);
      }
    }
  }

  private hasPatience({ action, startedAt, polls }: Attempt): boolean {
    const patienceMs = action.patienceMs ?? ("send" in action ? READ_BACK_PATIENCE_MS : Infinity);
    return polls < 2 || Date.now() - startedAt < this.context.api.pace.scaled(patienceMs);
  }

  private async poll(attempt: Attempt, lastFault = ""): Promise<void> {
    const { api, deadline, log } = this.context;
    this.current = attempt;
    const now = Date.now();
    const seconds = Math.round((now - attempt.startedAt) / 1000);
    if (now >= deadline)
      throw new MijnHostError(
        `Timed out after ${seconds} s waiting for ${attempt.action.what}. Run \`pulumi up\` again to keep waiting. To wait longer, raise customTimeouts; a create that is resumed counts as an update.${lastFault}`,
      );
    if (now - this.reportedAt >= PROGRESS_GAP_MS) {
      log.progress(`Waiting for ${attempt.action.what} (${seconds} s)`);
      this.reportedAt = now;
    }
    // Polls fall on the clock's multiples of the delay, so that waiting resources can share their reads.
    const delay = api.pace.pollDelay(attempt.polls++);
    await api.pace.sleep(Math.min(delay - (now % delay), deadline - now));
    this.context.since = Math.max(now, Date.now() - delay / 2);
  }

  private async wait({ giveUp }: Wait, attempt: Attempt): Promise<void> {
    const ends = attempt.action.patienceMs !== undefined && Date.now() >= this.context.deadline;
    if (this.hasPatience(attempt) && !ends) return this.poll(attempt);
    attempt.over = true;
    if (!giveUp) return;
    Object.assign(this.draft.owned, giveUp.note);
    throw new MijnHostError(giveUp.reason);
  }

  /** A write that is still planned after it was sent has had no effect so far. */
  private async write(step: Step, write: Write, attempt: Attempt): Promise<void> {
    const { error, sends } = attempt;
    const mayHaveEffect = sends > 0 && (error === undefined || (write.once && !isRefusal(error)));
    if (mayHaveEffect && this.hasPatience(attempt)) return this.poll(attempt);
    if (mayHaveEffect && error === undefined)
      throw new MijnHostError(
        `The API accepted ${write.what}, but does not show it. Check the control panel, then run again.`,
      );
    // Its answer was lost, and reads have long shown nothing of it.
    if (mayHaveEffect) attempt.undo?.();
    if (sends > 0 && (mayHaveEffect || !isTransient(error) || !this.maySendAgain(attempt))) throw error as Error;
    if (step.cost && !step.loses && Date.now() >= this.context.deadline)
      throw new MijnHostError("Nothing was ordered: the timeout passed first. Raise customTimeouts and run again.");
    await this.send(write, attempt);
  }

  private maySendAgain({ error, sends }: Attempt): boolean {
    return Date.now() < this.context.deadline && (sends < MOST_SENDS || isApiError(error, "rate-limit"));
  }

  private async send(write: Write, attempt: Attempt): Promise<void> {
    const { context, draft } = this;
    const before = { owned: { ...draft.owned }, unfinished: draft.unfinished };
    attempt.undo = () => Object.assign(draft, before);
    Object.assign(draft.owned, write.note);
    draft.unfinished = true;
    this.current = attempt;
    Object.assign(attempt, { sends: attempt.sends + 1, startedAt: Date.now(), error: undefined });
    try {
      await write.send(context.writingClient());
      attempt.over = write.confirmsItself !== undefined;
    } catch (error) {
      if (error instanceof NotCarriedOut || (!write.confirmsItself && isRefusal(error))) {
        attempt.undo();
        this.current = undefined;
      }
      // A refusal can mean that it was done before, which the next plan shows.
      if (write.confirmsItself || !(isTransient(error) || isApiError(error, "rejected", "not-found"))) throw error;
      attempt.error = error;
      const { pace } = context.api;
      if (error.transient) await pace.sleep(pace.scaled(500 * 2 ** Math.min(attempt.sends, MOST_SENDS)));
    }
    context.claims.update(context.name, draft);
    context.since = Date.now() + 1;
  }
}

/** Carries out the plan. `draft` holds at every moment all that may have been written, so it can be saved on any error. */
export async function apply(context: Context, draft: Saved, plan: () => Promise<Step[]>): Promise<void> {
  context.startApplying();
  const application = new Application(context, draft, plan);
  try {
    await application.run();
  } catch (error) {
    const { hint } = application;
    throw hint && !messageOf(error).includes(hint) ? new MijnHostError(`${messageOf(error)} ${hint}`) : error;
  } finally {
    context.unlock();
  }
}
