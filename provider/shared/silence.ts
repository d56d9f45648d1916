/** Long enough for a service that is well, so that one lost connection fails no preview. */
const SECOND_TRY_SECONDS = 10;

/**
 * Whether a service has stopped answering. Pulumi previews one resource after another, and each would otherwise wait out
 * a time-out of its own.
 */
export class Silence {
  private timeOuts = 0;

  /** How long the next request of a preview may take. Zero means that it is not worth sending. */
  secondsForPreview(usual: number): number {
    return [usual, Math.min(usual, SECOND_TRY_SECONDS)][this.timeOuts] ?? 0;
  }

  timedOut(): void {
    this.timeOuts++;
  }

  answered(): void {
    this.timeOuts = 0;
  }
}
