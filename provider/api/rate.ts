import { Pace } from "../shared/pace";

const MINUTE_MS = 60_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 86_400_000;
const FIRST_GAP_MS = 1000;
const LONGEST_GAP_MS = 15_000;

/** What the answers so far say of the API's rate limit, which is not published. */
export class Rate {
  /** Nothing is sent before this time. */
  pausedUntil = 0;
  /** The part of the pause that `Retry-After` asked for. The rest is our guess. */
  toldUntil = 0;
  /** Counts the pauses. A request notes it when it starts, so that the 429s of one burst count once. */
  pauses = 0;
  /** From a 429 until the API accepts a request again. */
  private outage?: { since: number; pauses: number };
  private longestOutageMs = 0;
  private recoveredAt = 0;
  private learntGapMs = 0;
  private readonly acceptedAt: number[] = [];

  constructor(
    private readonly pace: Pace,
    private readonly requestsPerMinute = Infinity,
  ) {}

  /** The least time between the starts of two requests. */
  get gapMs(): number {
    return Math.max(MINUTE_MS / this.requestsPerMinute, this.learntGapMs);
  }

  get limited(): boolean {
    return this.outage !== undefined;
  }

  refused(pausesAtStart: number, retryAfterMs: number | undefined): void {
    const now = Date.now();
    this.toldUntil = Math.max(this.toldUntil, now + Math.min(retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    this.pausedUntil = Math.max(this.pausedUntil, this.toldUntil);
    if (pausesAtStart !== this.pauses) return;
    this.pauses++;
    this.outage ??= { since: now, pauses: 0 };
    const earlier = this.outage.pauses++;
    // A Retry-After that proves too short again and again is backed off from too.
    const guess = retryAfterMs && earlier < 2 ? 0 : Math.min(FIRST_PAUSE_MS * 3 ** earlier, LONGEST_PAUSE_MS);
    this.pausedUntil = Math.max(this.pausedUntil, now + this.pace.scaled(guess));
  }

  accepted(pausesAtStart: number): void {
    const now = Date.now();
    if (!this.outage) this.speedUp(now);
    else if (pausesAtStart === this.pauses) this.recover(this.outage.since, now);
    this.acceptedAt.push(now);
    const forgetBefore = (this.outage?.since ?? now) - this.pace.scaled(MINUTE_MS);
    while ((this.acceptedAt[0] ?? now) < forgetBefore) this.acceptedAt.shift();
  }

  /** Spreads what the API took before the outage over the time until it took more. */
  private recover(since: number, now: number): void {
    const measured = (now - (this.acceptedAt[0] ?? since)) / Math.max(this.acceptedAt.length, 1);
    // Another process may have used the budget up, which makes the limit look far lower than it is.
    const believed = Math.min(measured, Math.max(this.pace.scaled(FIRST_GAP_MS), 4 * this.learntGapMs));
    this.learntGapMs = Math.min(Math.max(believed, 1.1 * this.learntGapMs), this.pace.scaled(LONGEST_GAP_MS));
    this.longestOutageMs = Math.max(this.longestOutageMs, now - since);
    this.recoveredAt = now;
    this.outage = undefined;
  }

  /** A limit's window is about as long as its outages, so two of those without a 429 show that there is room. */
  private speedUp(now: number): void {
    this.learntGapMs *= now - this.recoveredAt > 2 * this.longestOutageMs ? 0.9 : 0.998;
    if (this.learntGapMs < 1) this.learntGapMs = 0;
  }
}
