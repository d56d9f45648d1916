/** Long enough for a service that is well, so that one lost connection fails no preview. */
const SECOND_TRY_SECONDS = 10;

/**
 * Whether a service has stopped answering. Pulumi previews one resource after another, and each would otherwise wait out
 * a time-out of its own.
 */
export class Silence {
  private timeOuts = 0;
  private lastAt = 0;

  /** How long the next request of a preview may take. Zero means that it is not worth sending. */
  secondsForPreview(usual: number): number {
    return [usual, Math.min(usual, SECOND_TRY_SECONDS)][this.timeOuts] ?? 0;
  }

  /** Requests that hang side by side count as one. */
  timedOut(startedAt: number): void {
    if (startedAt < this.lastAt) return;
    this.timeOuts++;
    this.lastAt = Date.now();
  }

  answered(): void {
    this.timeOuts = 0;
  }
}
