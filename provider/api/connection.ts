import axios from "axios";
import { Cancelled } from "../shared/errors";
import { isObject } from "../shared/json";
import { makeAgents, tunnelFault } from "../shared/proxy";
import { Silence } from "../shared/silence";
import { VERSION } from "../shared/version";
import { RawResponse } from "./envelope";
import { ApiError } from "./errors";
import { LIMITS, tooLarge } from "./limits";
import { Settings } from "./settings";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export interface Request {
  method: Method;
  target: string;
  body?: unknown;
  /** A pooled socket can be closed under a request, which would make an order needlessly unclear. */
  pooled: boolean;
  /** A preview waits for it. */
  isForPreview?: boolean;
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT|^UNABLE_TO_VERIFY/;

/** The one place that talks HTTP. It sends a request once. */
export class Connection {
  // These hold the key and the proxy's password, and a client may end up in a log.
  readonly #settings: Settings;
  readonly #agents: ReturnType<typeof makeAgents>;
  private readonly silence = new Silence();

  constructor(
    settings: Settings,
    private readonly cancellation: AbortSignal,
  ) {
    this.#settings = settings;
    this.#agents = makeAgents(settings);
  }

  /** Whether a preview has waited long enough for an API that hangs. */
  get isSilent(): boolean {
    return this.silence.secondsForPreview(this.#settings.requestTimeout) === 0;
  }

  async exchange({ method, target, body, pooled, isForPreview }: Request): Promise<RawResponse> {
    const { apiKey, baseUrl, requestTimeout } = this.#settings;
    const seconds = isForPreview ? this.silence.secondsForPreview(requestTimeout) : requestTimeout;
    if (seconds === 0)
      throw new ApiError(
        "no-answer",
        `${method} ${target}`,
        `Not sent, as earlier requests got no answer within ${requestTimeout} s`,
      );
    const startedAt = Date.now();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, seconds * 1000);
    // A write in flight outlives a cancellation: its answer may hold an order id.
    if (method === "GET") this.cancellation.addEventListener("abort", abort);
    const agent = pooled ? this.#agents.pooled : this.#agents.fresh;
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
        maxContentLength: LIMITS.megabytes * 2 ** 20,
        proxy: false,
        httpAgent: agent,
        httpsAgent: agent,
        signal: stop.signal,
      });
      this.silence.answered();
      return {
        status: response.status,
        body: response.data,
        retryAfter: response.headers["retry-after"] as string | undefined,
      };
    } catch (error) {
      if (method === "GET" && this.cancellation.aborted) throw new Cancelled();
      if (stop.signal.aborted) this.silence.timedOut(startedAt);
      throw this.explain(`${method} ${target}`, error, stop.signal.aborted ? seconds : undefined);
    } finally {
      clearTimeout(timer);
      this.cancellation.removeEventListener("abort", abort);
    }
  }

  /** An axios error holds the headers, so only its code is passed on. */
  private explain(request: string, error: unknown, timedOutAfter?: number): ApiError {
    const { baseUrl } = this.#settings;
    const fault = axios.isAxiosError(error) ? error : undefined;
    const code = fault?.code ?? "unknown error";
    const noTunnel = tunnelFault(fault?.request);
    if (noTunnel) {
      const cause = /^E[A-Z]+$/.test(code) ? `: ${code}` : "";
      return new ApiError("unreachable", request, `Nothing was sent, as ${noTunnel}${cause}`);
    }
    if (timedOutAfter) return new ApiError("no-answer", request, `No answer within ${timedOutAfter} s`);
    if (fault?.message.startsWith("maxContentLength")) return tooLarge(request, "megabytes");
    // For a host with several addresses, Node gathers the error of each attempt.
    const causes: unknown[] = fault?.cause instanceof AggregateError ? fault.cause.errors : [fault?.cause];
    if (NEVER_CONNECTED.test(code) || causes.every((cause) => isObject(cause) && cause.syscall === "connect"))
      return new ApiError("unreachable", request, `Cannot connect to ${new URL(baseUrl).host}: ${code}`);
    return new ApiError("no-answer", request, `The connection broke: ${code}`);
  }
}
