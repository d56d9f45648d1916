import pRetry from "p-retry";
import { MijnHostError } from "../shared/errors";
import { isObject } from "../shared/json";
import { Pace } from "../shared/pace";
import { redactor } from "../shared/redact";
import { Connection, Method, Request } from "./connection";
import { openEnvelope, RawResponse } from "./envelope";
import { ApiError, isApiError } from "./errors";
import { Limiter } from "./limiter";
import { Reader } from "./readings/reader";

export type Query = Record<string, string | number | undefined>;

/**
 * When a failed request is sent again: `always` if repeating it is harmless, `refused` only if it certainly had no
 * effect, and `never` if its body goes stale while we wait.
 */
export type Repeat = "always" | "refused" | "never";

/** What holds for the requests of one operation. */
export interface OperationScope {
  /** When to stop waiting out 429s, in milliseconds since the epoch. A function is asked at each request. */
  deadline?: number | (() => number | undefined);
  /** Hears of each wait for the rate limit. */
  progress?: (message: string) => void;
  /** Hears, once each, of two keys of an answer that disagree. */
  warn?: (message: string) => void;
  /** Hidden in every error, and in the API's texts that are meant for messages. */
  secrets?: readonly string[];
  /** Anything but a GET is a bug of the caller. */
  readOnly?: boolean;
  /** When false, no write is sent a second time, not even after a 429. */
  resend?: boolean;
  /** Whether a preview waits for its reads. They then give up on an API that hangs. */
  isPreviewing?: () => boolean;
}

/** What all operations of one account share. */
export interface Channel {
  connection: Connection;
  limiter: Limiter;
  pace: Pace;
  reader: Reader;
  readOnly: boolean;
  /** Sees the payload of each successful answer. */
  onPayload?: (payload: unknown) => void;
}

const RETRIES = 5;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_AFTER_MS = 120_000;
/** For a request that belongs to no operation with a deadline. */
const RATE_LIMIT_PATIENCE_MS = 600_000;
const LONGEST_DESCRIPTION = 500;
const SECRET_KEY = /password|private_key|transfer_code|passport|social_security|birth_date/;

/** Builds a path in which each inserted value stays one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    const text = String(value).trim();
    if (/^\.{0,2}$/.test(text))
      throw new MijnHostError(`"${text}" is not an id or name. Give the one that the API lists.`);
    return encodeURIComponent(text);
  });
  return String.raw(parts, ...segments);
}

function secretsIn(body: unknown): string[] {
  if (!isObject(body)) return [];
  return Object.entries(body).flatMap(([key, value]) =>
    typeof value === "string" && value && SECRET_KEY.test(key) ? [value] : secretsIn(value),
  );
}

function openPdf(request: string, response: RawResponse): Uint8Array {
  if (response.status === 200 && response.body.subarray(0, 5).toString() === "%PDF-") return response.body;
  openEnvelope(request, response);
  throw new ApiError("malformed", request, "The answer is not a PDF");
}

/** Decides whether, when and how often a request is sent. */
export class Transport {
  readonly pace: Pace;
  readonly reader: Reader;
  // It holds the secrets, and a client may end up in a log.
  readonly #scope: OperationScope;

  constructor(
    readonly channel: Channel,
    scope: OperationScope,
  ) {
    this.#scope = scope;
    this.pace = channel.pace;
    this.reader = channel.reader.forOperation((text) => this.redact(text), scope.warn);
  }

  /** A narrower scope adds secrets and restrictions, and lifts none. */
  within(scope: OperationScope): Transport {
    const outer = this.#scope;
    return new Transport(this.channel, {
      deadline: scope.deadline ?? outer.deadline,
      progress: scope.progress ?? outer.progress,
      warn: scope.warn ?? outer.warn,
      isPreviewing: scope.isPreviewing ?? outer.isPreviewing,
      secrets: [...(outer.secrets ?? []), ...(scope.secrets ?? [])],
      readOnly: outer.readOnly || scope.readOnly,
      resend: outer.resend !== false && scope.resend !== false,
    });
  }

  redact(text: string, more: string[] = []): string {
    return redactor([...(this.#scope.secrets ?? []), ...more])(text);
  }

  /** When this scope lets a request be sent again, given when its caller would. */
  allowed(method: Method, repeat: Repeat): Repeat {
    return method !== "GET" && this.#scope.resend === false ? "never" : repeat;
  }

  get(target: string, query: Query = {}): Promise<unknown> {
    const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
    return this.send(
      "GET",
      given.length ? `${target}?${new URLSearchParams(given).toString()}` : target,
      undefined,
      "always",
    );
  }

  async send(
    method: Method,
    target: string,
    body?: unknown,
    repeat: Repeat = "refused",
    { pooled = repeat === "always" } = {},
  ): Promise<unknown> {
    const payload = await this.request({ method, target, body, pooled }, this.allowed(method, repeat), openEnvelope);
    this.channel.onPayload?.(payload);
    return payload;
  }

  getPdf(target: string): Promise<Uint8Array> {
    return this.request({ method: "GET", target, pooled: true }, "always", openPdf);
  }

  private async request<T>(sent: Request, repeat: Repeat, open: (request: string, raw: RawResponse) => T): Promise<T> {
    const { connection, limiter, readOnly } = this.channel;
    const { progress, deadline: until } = this.#scope;
    const deadline =
      (typeof until === "function" ? until() : until) ?? Date.now() + this.pace.scaled(RATE_LIMIT_PATIENCE_MS);
    const request = `${sent.method} ${sent.target}`;
    const writes = sent.method !== "GET";
    if (writes && this.#scope.readOnly)
      throw new Error(
        `${this.redact(request)} was asked for by an operation that may only read. Report this as a bug.`,
      );
    const ticket = { request, deadline, progress, perishable: writes && repeat === "never" };
    const isForPreview = !writes && this.#scope.isPreviewing?.();
    const once = () =>
      limiter.run(ticket, async () => open(request, await connection.exchange({ ...sent, isForPreview })));
    const isHopeless = () => isForPreview === true && connection.isSilent;
    try {
      if (writes && readOnly) throw new ApiError("read-only", request, "Not sent, as the provider is read-only");
      return await (repeat === "never" ? once() : this.retrying(repeat, deadline, isHopeless, once));
    } catch (error) {
      if (!isApiError(error)) throw error;
      const hide = (text: string) => this.redact(text, secretsIn(sent.body));
      const description = hide(error.description).slice(0, LONGEST_DESCRIPTION);
      throw new ApiError(error.kind, hide(request), description, error.status, error.retryAfterMs);
    }
  }

  private retrying<T>(
    repeat: Repeat,
    deadline: number,
    isHopeless: () => boolean,
    attempt: () => Promise<T>,
  ): Promise<T> {
    let retries = 0;
    const onFailedAttempt = async (error: Error) => {
      // A 429 uses up no retry: the limiter holds the next try back, until the deadline.
      if (isApiError(error, "rate-limit") && this.channel.limiter.worthWaiting(deadline)) return;
      if (retries === RETRIES || !isApiError(error) || !error.transient || error.kind === "rate-limit") throw error;
      const { unclear, retryAfterMs = 0 } = error;
      if ((repeat === "refused" && unclear) || retryAfterMs > LONGEST_RETRY_AFTER_MS || isHopeless()) throw error;
      // The back-off is slept here, as a cancellation cannot end p-retry's own timer.
      await this.pace.sleep(retryAfterMs + this.pace.scaled(FIRST_RETRY_MS * 2 ** retries++ * (1 + Math.random())));
    };
    return pRetry(attempt, { forever: true, minTimeout: 0, factor: 1, onFailedAttempt });
  }
}
