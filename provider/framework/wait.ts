import { ApiError, isTransient, messageOf, MijnHostError } from "../api/errors";
import { Context } from "./lifecycle";

const PROGRESS_GAP_MS = 15_000;

/** A probe gets the time from which a shared read is new enough. */
export type Probe<T> = (since: number) => Promise<T | undefined>;

export class TimedOut extends MijnHostError {}

async function before<T>(deadline: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.min(Math.max(deadline - Date.now(), 1000), 2 ** 31 - 1));
  });
  return Promise.race([work, expiry]).finally(() => clearTimeout(timer));
}

/**
 * Polls until the probe gives a value, through passing faults of the API. Probes must only read. With `patienceMs`
 * it gives up sooner than the deadline, by returning undefined.
 */
export async function waitAWhile<T>(
  context: Context,
  what: string,
  patienceMs: number,
  probe: Probe<T>,
): Promise<T | undefined> {
  const { pace } = context.api;
  const started = Date.now();
  let toldAt = 0;
  let fault: ApiError | undefined;
  for (let poll = 0; ; poll++) {
    const delay = pace.pollDelay(poll);
    const probedAt = Date.now();
    try {
      const result = await before(context.deadline, probe(probedAt - delay / 2));
      if (result !== undefined) return result;
      fault = undefined;
    } catch (error) {
      if (!isTransient(error)) throw error;
      fault = error;
    }
    const now = Date.now();
    const seconds = Math.round((now - started) / 1000);
    if (now >= context.deadline) {
      const last = fault ? ` The last poll failed: ${messageOf(fault)}` : "";
      throw new TimedOut(
        `Timed out after ${seconds} s waiting for ${what}. Run \`pulumi up\` again to keep waiting, or raise customTimeouts.${last}`,
      );
    }
    if (poll >= 2 && probedAt - started >= patienceMs) {
      if (fault) throw fault;
      return undefined;
    }
    if (now - toldAt >= PROGRESS_GAP_MS) {
      context.log.progress(`Waiting for ${what} (${seconds} s)`);
      toldAt = now;
    }
    // Polls fall on the clock's multiples of the delay, so that waiting resources can share their reads.
    await pace.sleep(Math.min(delay - (now % delay), context.deadline - now));
  }
}

export async function waitFor<T>(context: Context, what: string, probe: Probe<T>): Promise<T> {
  return (await waitAWhile(context, what, Infinity, probe)) as T;
}
