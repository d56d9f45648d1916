import http from "node:http";
import https from "node:https";
import axios from "axios";
import { HttpsProxyAgent } from "https-proxy-agent";
import pRetry from "p-retry";
import { getProxyForUrl } from "proxy-from-env";
import { openEnvelope, RawResponse } from "./envelope";
import { ApiError, Cancelled, isApiError, MijnHostError } from "./errors";
import { Pace } from "./pace";
import { Settings } from "./settings";
import { isObject } from "./tolerant";
import { VERSION } from "./version";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
export type Query = Record<string, string | number | undefined>;

/**
 * When a failed request is sent again: `always` if repeating it is harmless, `refused` only if it certainly had no
 * effect, and `never` if its body goes stale while we wait.
 */
export type Repeat = "always" | "refused" | "never";

const RETRIES = 5;
const LONGEST_RETRY_WAIT_MS = 120_000;
const LARGEST_ANSWER_BYTES = 64 * 2 ** 20;
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT/;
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

function makeAgent({ baseUrl, proxyUrl }: Settings, keepAlive: boolean): http.Agent {
  const secure = baseUrl.startsWith("https:");
  const proxy = proxyUrl ?? (secure ? getProxyForUrl(baseUrl) : "");
  if (!proxy) return secure ? new https.Agent({ keepAlive }) : new http.Agent({ keepAlive });
  if (!URL.canParse(proxy)) throw new MijnHostError("HTTPS_PROXY is not a URL. Correct it, or set mijnhost:proxyUrl.");
  return new HttpsProxyAgent(proxy, { keepAlive });
}

/** The one place that talks HTTP. */
export class Transport {
  /** Sees the payload of each successful answer. */
  onPayload?: (payload: unknown) => void;
  // These hold the key and the proxy's password, and a client may end up in a log.
  readonly #settings: Settings;
  readonly #pooled: http.Agent;
  // A pooled socket can be closed under a request, which would make an order needlessly unclear. DNS writes
  // are read back anyway.
  readonly #fresh: http.Agent;

  constructor(
    settings: Settings,
    readonly pace: Pace,
  ) {
    this.#settings = settings;
    this.#pooled = makeAgent(settings, true);
    this.#fresh = makeAgent(settings, false);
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

  send(method: Method, target: string, body?: unknown, repeat: Repeat = "refused"): Promise<unknown> {
    const secrets = [this.#settings.apiKey, ...secretsIn(body)];
    return this.retrying(repeat, async () => {
      const payload = openEnvelope(`${method} ${target}`, await this.exchange(method, target, body, repeat), secrets);
      this.onPayload?.(payload);
      return payload;
    });
  }

  getPdf(target: string): Promise<Uint8Array> {
    return this.retrying("always", async () => {
      const response = await this.exchange("GET", target, undefined, "always");
      if (response.status === 200 && response.body.subarray(0, 5).toString() === "%PDF-") return response.body;
      openEnvelope(`GET ${target}`, response, [this.#settings.apiKey]);
      throw new ApiError("malformed", `GET ${target}`, "The answer is not a PDF");
    });
  }

  private retrying<T>(repeat: Repeat, attempt: () => Promise<T>): Promise<T> {
    return pRetry(attempt, {
      retries: RETRIES,
      minTimeout: 0,
      // p-retry cannot be aborted and knows no Retry-After, so the waiting happens here.
      onFailedAttempt: async (error) => {
        const { attemptNumber, retriesLeft } = error;
        if (!isApiError(error) || !error.transient || retriesLeft === 0) throw error;
        if (repeat === "never" || (repeat === "refused" && error.unclear)) throw error;
        const backOff = this.pace.scaled(500 * 2 ** attemptNumber) * (0.5 + Math.random() / 2);
        const wait = Math.max(error.retryAfterMs ?? 0, backOff);
        if (wait > LONGEST_RETRY_WAIT_MS) throw error;
        await this.pace.sleep(wait);
      },
    });
  }

  private async exchange(method: Method, target: string, body: unknown, repeat: Repeat): Promise<RawResponse> {
    const request = `${method} ${target}`;
    const { apiKey, baseUrl, readOnly, requestTimeout } = this.#settings;
    if (readOnly && method !== "GET")
      throw new ApiError("read-only", request, "Not sent, as the provider is read-only");
    if (this.pace.signal.aborted) throw new Cancelled();

    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, requestTimeout * 1000);
    // A write in flight outlives a cancellation: its answer may hold an order id.
    if (method === "GET") this.pace.signal.addEventListener("abort", abort);
    const agent = repeat === "always" || target.endsWith("/dns") ? this.#pooled : this.#fresh;
    try {
      const response = await axios.request<Buffer>({
        method,
        url: baseUrl + target,
        data: body,
        headers: {
          "API-key": apiKey,
          "User-Agent": `pulumi-mijnhost/${VERSION}`,
          Accept: "application/json",
          "Content-Type": "application/json",
        },
        adapter: "http",
        responseType: "arraybuffer",
        validateStatus: null,
        maxRedirects: 0,
        maxContentLength: LARGEST_ANSWER_BYTES,
        proxy: false,
        httpAgent: agent,
        httpsAgent: agent,
        signal: stop.signal,
      });
      return {
        status: response.status,
        body: response.data,
        retryAfter: response.headers["retry-after"] as string | undefined,
      };
    } catch (error) {
      // An axios error holds the headers, so only its code leaves this method.
      if (method === "GET" && this.pace.signal.aborted) throw new Cancelled();
      if (stop.signal.aborted) throw new ApiError("no-answer", request, `No answer within ${requestTimeout} s`);
      const code = (axios.isAxiosError(error) && error.code) || "unknown error";
      if (NEVER_CONNECTED.test(code))
        throw new ApiError("unreachable", request, `Cannot connect to ${new URL(baseUrl).host}: ${code}`);
      throw new ApiError("no-answer", request, `The connection broke: ${code}`);
    } finally {
      clearTimeout(timer);
      this.pace.signal.removeEventListener("abort", abort);
    }
  }
}
