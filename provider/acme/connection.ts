// The one place that talks HTTP to an authority. It sends a request once.
import axios from "axios";
import { Services } from "../framework/resource/context";
import { Cancelled } from "../shared/errors";
import { makeAgents } from "../shared/proxy";
import { resolveConnectionSettings } from "../shared/settings";
import { Silence } from "../shared/silence";
import { VERSION } from "../shared/version";
import { isSafeUrl } from "./directory-setting";
import { AcmeError } from "./errors";

const MOST_BYTES = 2 ** 20;

export interface Request {
  method: "GET" | "HEAD" | "POST";
  url: string;
  body?: string;
  /** A shorter time-out than the setting's. */
  seconds?: number;
}

export interface Answer {
  status: number;
  headers: Partial<Record<"location" | "link" | "replay-nonce" | "retry-after", string>>;
  /** JSON comes parsed. */
  data: unknown;
}

export class Connection {
  private readonly agent;
  private readonly timeoutSeconds;
  private readonly host;
  private readonly silence = new Silence();

  constructor(
    directoryUrl: string,
    private readonly services: Services,
  ) {
    const { proxyUrl, requestTimeout } = resolveConnectionSettings(services.settings);
    this.agent = makeAgents({ baseUrl: directoryUrl, proxyUrl }).pooled;
    this.timeoutSeconds = requestTimeout;
    this.host = new URL(directoryUrl).host;
  }

  async exchange({ method, url, body, seconds = Infinity }: Request): Promise<Answer> {
    if (!isSafeUrl(url)) throw new AcmeError(`The authority ${this.host} names an address without https.`, "unsafeUrl");
    const { pace, isPreviewing } = this.services;
    if (pace.signal.aborted) throw new Cancelled();
    const usual = Math.min(seconds, this.timeoutSeconds);
    const allowed = isPreviewing() ? this.silence.secondsForPreview(usual) : usual;
    if (allowed === 0) throw this.noAnswer("it timed out");
    const startedAt = Date.now();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, allowed * 1000);
    pace.signal.addEventListener("abort", abort);
    try {
      const { status, headers, data } = await axios.request<unknown>({
        ...{ method, url, data: body },
        headers: { "Content-Type": "application/jose+json", "User-Agent": `pulumi-mijnhost/${VERSION}` },
        adapter: "http",
        validateStatus: null,
        maxRedirects: 0,
        maxContentLength: MOST_BYTES,
        proxy: false,
        httpAgent: this.agent,
        httpsAgent: this.agent,
        signal: stop.signal,
      });
      this.silence.answered();
      return { status, headers: headers as Answer["headers"], data };
    } catch (error) {
      if (pace.signal.aborted) throw new Cancelled();
      if (!stop.signal.aborted) throw this.noAnswer((axios.isAxiosError(error) && error.code) || "unknown error");
      this.silence.timedOut(startedAt);
      throw this.noAnswer("it timed out");
    } finally {
      clearTimeout(timer);
      pace.signal.removeEventListener("abort", abort);
    }
  }

  private noAnswer(cause: string): AcmeError {
    return new AcmeError(
      `No answer from the authority ${this.host}: ${cause}. Check the network and mijnhost:acmeDirectory, and run again.`,
    );
  }
}
