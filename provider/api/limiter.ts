import PQueue from "p-queue";
import { Cancelled } from "../shared/errors";
import { Pace } from "../shared/pace";
import { ApiError, isApiError } from "./errors";
import { Rate } from "./rate";

const MOST_IN_FLIGHT = 16;
const STALE_AFTER_MS = 5000;

export interface Ticket {
  /** The method and path, for errors. */
  request: string;
  /** When to stop waiting out 429s. */
  deadline: number;
  /** A write that was built on a read. It goes first, and is not sent at all once a pause has made that read old. */
  perishable: boolean;
  progress?: (message: string) => void;
}

interface Waiter extends Ticket {
  reject(error: Error): void;
}

/** The request budget of one account: every request waits here for its turn. */
export class Limiter {
  private readonly queue = new PQueue({ concurrency: MOST_IN_FLIGHT });
  /** The queue cannot drop a task, so a task that is no longer in here does nothing. */
  private readonly waiting = new Set<Waiter>();
  private readonly rate: Rate;
  private lastStart = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly pace: Pace,
    requestsPerMinute?: number,
  ) {
    this.rate = new Rate(pace, requestsPerMinute);
    pace.signal.addEventListener("abort", () => {
      for (const waiter of this.waiting) this.dismiss(waiter, new Cancelled());
      clearTimeout(this.timer);
    });
  }

  /** Whether a request that got a 429 still has time for another turn. */
  worthWaiting(deadline: number): boolean {
    return Math.max(Date.now(), this.rate.toldUntil) < deadline;
  }

  /** Calls `send` at most once. */
  run<T>(ticket: Ticket, send: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.pace.signal.aborted) throw new Cancelled();
      const waiter = { ...ticket, reject };
      const queuedAt = Date.now();
      const turn = async () => {
        const heldUp = Math.min(this.rate.pausedUntil, Date.now()) - queuedAt;
        if (ticket.perishable && heldUp > this.pace.scaled(STALE_AFTER_MS)) this.dismiss(waiter, this.notSent(waiter));
        if (this.waiting.delete(waiter)) await this.start(send).then(resolve, reject);
      };
      this.waiting.add(waiter);
      void this.queue.add(turn, { priority: Number(ticket.perishable) });
      if (this.queue.isPaused) this.schedule();
      if (this.waiting.has(waiter)) this.announce(waiter);
    });
  }

  private async start<T>(send: () => Promise<T>): Promise<T> {
    const { rate } = this;
    const { pauses } = rate;
    this.lastStart = Date.now();
    if (rate.gapMs > 0) this.schedule();
    try {
      const result = await send();
      rate.accepted(pauses);
      return result;
    } catch (error) {
      if (isApiError(error, "rate-limit")) this.refused(pauses, error.retryAfterMs);
      else if (isApiError(error) && error.status !== undefined) rate.accepted(pauses);
      throw error;
    } finally {
      if (rate.limited || this.queue.concurrency === 1) this.schedule();
    }
  }

  private refused(pausesAtStart: number, retryAfterMs: number | undefined): void {
    const firstOfBurst = pausesAtStart === this.rate.pauses;
    this.rate.refused(pausesAtStart, retryAfterMs);
    if (firstOfBurst) for (const waiter of this.waiting) this.announce(waiter);
  }

  /** Opens or shuts the queue. A timer runs only while a request waits. */
  private schedule(): void {
    const { rate, queue } = this;
    const now = Date.now();
    let opensAt = Math.max(rate.pausedUntil, this.lastStart + rate.gapMs);
    clearTimeout(this.timer);
    queue.pause();
    // While the API refuses, one request at a time finds out whether it still does.
    queue.concurrency = rate.limited ? 1 : MOST_IN_FLIGHT;
    if (now >= opensAt) return void queue.start();
    if (now < rate.pausedUntil) {
      for (const waiter of this.waiting) {
        if (this.worthWaiting(waiter.deadline)) opensAt = Math.min(opensAt, waiter.deadline);
        else this.dismiss(waiter, this.notSent(waiter));
      }
    }
    if (this.waiting.size > 0) this.timer = setTimeout(() => this.schedule(), Math.ceil(opensAt - now));
  }

  private announce({ progress }: Waiter): void {
    const seconds = Math.ceil((this.rate.pausedUntil - Date.now()) / 1000);
    if (seconds > 0) progress?.(`Waiting for the rate limit of the API (next try in ${seconds} s)`);
  }

  private notSent({ request }: Waiter): ApiError {
    const told = this.rate.toldUntil - Date.now();
    const description = "Not sent, as the API's rate limit held it up for too long";
    return new ApiError("rate-limit", request, description, undefined, told > 0 ? told : undefined);
  }

  private dismiss(waiter: Waiter, error: Error): void {
    if (this.waiting.delete(waiter)) waiter.reject(error);
  }
}
