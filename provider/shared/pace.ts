import { setTimeout as delay } from "node:timers/promises";
import { Cancelled } from "./errors";

/** How often a long wait says that it is still going. */
export const PROGRESS_GAP_MS = 15_000;

/** All waiting for one account: it follows `pollInterval` and ends at once when the run is cancelled. */
export class Pace {
  constructor(
    private readonly pollInterval: number | undefined,
    readonly signal: AbortSignal,
  ) {}

  /** A default wait, scaled by `pollInterval`. The cap keeps a slow poll from stalling every write. */
  scaled(ms: number): number {
    return ms * Math.min(this.pollInterval ?? 1, 2);
  }

  /** The defaults are powers of two, so that the polls of different resources fall together. */
  pollDelay(poll: number): number {
    return 1000 * (this.pollInterval ?? 2 ** Math.min(Math.floor(poll / 6), 4));
  }

  async sleep(ms: number): Promise<void> {
    await delay(Math.max(ms, 0), undefined, { signal: this.signal }).catch(() => {
      throw new Cancelled();
    });
  }
}
