// acme-client signs and sends. It has one global axios, which would retry by itself, and its errors hold only a text.
// So its requests come through here, and fail as errors that the framework can sort.
import { AsyncLocalStorage } from "node:async_hooks";
import * as acme from "acme-client";
import axios, { AxiosRequestConfig, AxiosResponse, InternalAxiosRequestConfig } from "axios";
import * as z from "zod";
import { retryAfterMs } from "../api/envelope";
import { Services } from "../framework/resource/context";
import { Cancelled, messageOf, MijnHostError, RequestError } from "../shared/errors";
import { makeAgents } from "../shared/proxy";
import { resolveConnectionSettings } from "../shared/settings";
import { timeText } from "../shared/time-text";
import { VERSION } from "../shared/version";
import { isSafeUrl } from "./directory-setting";

const MOST_BYTES = 2 ** 20;
const LONGEST_DETAIL = 500;
/** For a rate limit that does not say how long it lasts. */
const DEFAULT_PAUSE_MS = 3_600_000;

export const Problem = z.object({ type: z.string().default(""), detail: z.string().default("") });

export const describeProblem = ({ detail }: z.output<typeof Problem>): string =>
  detail.slice(0, LONGEST_DETAIL).replace(/\.$/, "") || "No reason given";

export class AcmeError extends RequestError {
  override name = "AcmeError";

  /** `problem` is the type that the authority gave, such as `rateLimited`. Without one, it did not refuse, but failed. */
  constructor(
    message: string,
    readonly problem?: string,
    readonly retryAt?: number,
  ) {
    super(message);
  }

  override get unclear(): boolean {
    return this.problem === undefined;
  }

  override get transient(): boolean {
    return this.problem === undefined;
  }
}

export const isAcmeRefusal = (error: unknown, ...problems: string[]): error is AcmeError =>
  error instanceof AcmeError &&
  error.problem !== undefined &&
  (problems.length === 0 || problems.includes(error.problem));

function errorIn(host: string, { status, data, headers }: AxiosResponse<unknown>): AcmeError | undefined {
  if (status < 300) return undefined;
  const problem = Problem.safeParse(data).data ?? { type: "", detail: "" };
  const type = problem.type.split(":").at(-1);
  const told = `${describeProblem(problem)} (${status})`;
  // Under load, Let's Encrypt gives this type with a 503, which soon passes.
  if (status === 429 || (type === "rateLimited" && status < 500)) {
    const retryAt = Date.now() + (retryAfterMs(headers["retry-after"] as string | undefined) ?? DEFAULT_PAUSE_MS);
    return new AcmeError(
      `A rate limit of ${host} is reached: ${told}. Run again after ${timeText(retryAt)}.`,
      "rateLimited",
      retryAt,
    );
  }
  // The library tries again with the nonce that came with the refusal.
  if (type === "badNonce") return undefined;
  if (status === 404)
    return new AcmeError(`${host} has no such object: ${told}. Check mijnhost:acmeDirectory.`, "notFound");
  return status < 500 && type
    ? new AcmeError(`The authority ${host} refused: ${told}.`, type)
    : new AcmeError(`The authority ${host} failed: ${told}. Run again later.`);
}

const caller = new AsyncLocalStorage<Transport>();
Object.assign(acme.axios.defaults, {
  acmeSettings: { retryMaxAttempts: 0 },
  adapter: async (config: InternalAxiosRequestConfig<unknown>) => {
    const { method, url, data } = config;
    return { ...(await (caller.getStore() as Transport).exchange({ method, url, data })), config };
  },
});

export class Transport {
  private readonly agent;
  private readonly timeoutSeconds;
  private readonly host;

  constructor(
    directoryUrl: string,
    private readonly services: Services,
  ) {
    const { proxyUrl, requestTimeout } = resolveConnectionSettings(services.settings);
    this.agent = makeAgents({ baseUrl: directoryUrl, proxyUrl }).pooled;
    this.timeoutSeconds = requestTimeout;
    this.host = new URL(directoryUrl).host;
  }

  /** Makes calls of the library, and checks the form of their result. */
  async call<T extends z.ZodType>(schema: T, work: () => Promise<unknown>): Promise<z.output<T>> {
    try {
      return schema.parse(await caller.run(this, work));
    } catch (error) {
      if (error instanceof MijnHostError) throw error;
      const cause = error instanceof z.ZodError ? "its form is not ACME's" : messageOf(error).slice(0, LONGEST_DETAIL);
      throw new AcmeError(
        `Cannot use the answer of ${this.host}: ${cause}. Check mijnhost:acmeDirectory, or run again later.`,
      );
    }
  }

  async exchange({ method = "GET", url = "", data }: AxiosRequestConfig<unknown>, seconds = this.timeoutSeconds) {
    if (!isSafeUrl(url)) throw new AcmeError(`The authority ${this.host} names an address without https.`, "unsafeUrl");
    const { signal } = this.services.pace;
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, Math.min(seconds, this.timeoutSeconds) * 1000);
    signal.addEventListener("abort", abort);
    const response = await axios
      .request<unknown>({
        ...{ method: method.toUpperCase(), url, data },
        headers: { "Content-Type": "application/jose+json", "User-Agent": `pulumi-mijnhost/${VERSION}` },
        adapter: "http",
        validateStatus: null,
        maxRedirects: 0,
        maxContentLength: MOST_BYTES,
        proxy: false,
        httpAgent: this.agent,
        httpsAgent: this.agent,
        signal: stop.signal,
      })
      .catch((error: unknown) => {
        if (signal.aborted) throw new Cancelled();
        const cause = stop.signal.aborted
          ? "it timed out"
          : (axios.isAxiosError(error) && error.code) || "unknown error";
        throw new AcmeError(
          `No answer from the authority ${this.host}: ${cause}. Check the network and mijnhost:acmeDirectory, and run again.`,
        );
      })
      .finally(() => (clearTimeout(timer), signal.removeEventListener("abort", abort)));
    const error = errorIn(this.host, response);
    if (error) throw error;
    return response;
  }
}
