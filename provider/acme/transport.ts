// Decides when and how often a request goes to the authority. All certificates of a run share its pace and its nonces.
import { Mutex, Semaphore } from "async-mutex";
import * as z from "zod";
import { retryAfterMs } from "../api/envelope";
import { Rate } from "../api/rate";
import { Services } from "../framework/resource/context";
import { SharedRead } from "../framework/resource/shared-read";
import { Answer, Connection, Request } from "./connection";
import { AcmeError, errorFor, Problem, Refusal } from "./errors";
import { SigningKey } from "./signing";

/** Each answer brings the next nonce, so a run fetches no more than this. Let's Encrypt gives ten in a burst. */
const MOST_IN_FLIGHT = 8;
const MOST_TRIES = 12;
/** A busy authority is waited out for this long. */
const PATIENCE_MS = 180_000;

const Directory = z.object({
  newNonce: z.string(),
  newAccount: z.string(),
  newOrder: z.string(),
  revokeCert: z.string().default(""),
  renewalInfo: z.string().optional(),
  meta: z
    .object({
      termsOfService: z.string().optional(),
      caaIdentities: z.array(z.string().toLowerCase()).optional(),
      externalAccountRequired: z.boolean().optional(),
      profiles: z.record(z.string(), z.unknown()).optional(),
    })
    .default({}),
});
export type Directory = z.output<typeof Directory>;

/** A proxy or a page for maintenance may answer 200. That must not count as a revocation, whose answer is otherwise empty. */
const NoWebPage = z.unknown().refine((data) => typeof data !== "string" || !data.trimStart().startsWith("<"));

export interface Signed {
  url: string;
  key: SigningKey;
  accountUrl?: string;
  payload?: object;
}

function refusalIn({ status, data, headers }: Answer): Refusal | undefined {
  if (status < 300) return undefined;
  const problem = Problem.safeParse(data).data ?? { type: "", detail: "" };
  return { status, problem, retryAfterMs: retryAfterMs(headers["retry-after"]) };
}

/** Under load, Let's Encrypt answers 503 with `Retry-After`, and ZeroSSL a web page with 429. Both soon pass. */
const isBusy = ({ status, problem, retryAfterMs }: Refusal) =>
  (status === 429 || problem.type === "rateLimited" || (status === 503 && retryAfterMs !== undefined)) &&
  (retryAfterMs ?? 0) <= PATIENCE_MS;

export class Transport {
  readonly directory = new SharedRead(async () =>
    this.parse(Directory, (await this.send(() => this.exchange({ method: "GET", url: this.directoryUrl }))).data),
  );
  readonly host: string;
  private readonly connection: Connection;
  private readonly rate: Rate;
  private readonly permits = new Semaphore(MOST_IN_FLIGHT);
  private readonly gate = new Mutex();
  private readonly nonces: string[] = [];
  private lastStart = 0;
  /** From a busy answer until the authority takes a request again. */
  private busy?: { since: number; error: AcmeError };

  constructor(
    private readonly directoryUrl: string,
    readonly services: Services,
  ) {
    this.host = new URL(directoryUrl).host;
    this.connection = new Connection(directoryUrl, services);
    this.rate = new Rate(services.pace);
  }

  parse<T extends z.ZodType>(schema: T, data: unknown): z.output<T> {
    const parsed = schema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw new AcmeError(
      `Cannot use the answer of ${this.host}: its form is not ACME's. Check mijnhost:acmeDirectory, or run again later.`,
    );
  }

  /** For what a run can do without. Undefined unless the authority gives it at the first try. */
  async getOptional(url: string, seconds: number): Promise<unknown> {
    const answer = await this.permits.runExclusive(() => this.connection.exchange({ method: "GET", url, seconds }));
    return refusalIn(answer) ? undefined : answer.data;
  }

  async post({ url, key, accountUrl, payload }: Signed): Promise<Answer> {
    const { newNonce } = await this.directory.get();
    return this.send(async () => {
      const fetched = this.nonces.length > 0 ? undefined : await this.exchange({ method: "HEAD", url: newNonce });
      if (fetched && refusalIn(fetched)) return fetched;
      const nonce = this.parse(z.string(), this.nonces.pop());
      const answer = await this.exchange({ method: "POST", url, body: key.sign({ url, nonce, accountUrl }, payload) });
      // What turns a request away before it reaches the authority brings no nonce, and has not used ours.
      if (answer.status === 429 && !answer.headers["replay-nonce"]) this.nonces.push(nonce);
      return answer;
    });
  }

  private async exchange(request: Request): Promise<Answer> {
    const answer = await this.connection.exchange(request);
    const nonce = answer.headers["replay-nonce"];
    if (nonce) this.nonces.push(nonce);
    return answer;
  }

  /** Only a request that certainly had no effect is sent again here. */
  private async send(attempt: () => Promise<Answer>): Promise<Answer> {
    const { rate } = this;
    const startedAt = Date.now();
    for (let tries = 1; ; tries++) {
      const [answer, pauses] = await this.permits.runExclusive(async () => {
        await this.gate.runExclusive(() => this.awaitTurn(startedAt));
        const before = rate.pauses;
        return [await attempt(), before] as const;
      });
      const refusal = refusalIn(answer);
      if (refusal && isBusy(refusal)) {
        rate.refused(pauses, refusal.retryAfterMs);
        const error = errorFor(this.host, { ...refusal, retryAfterMs: undefined });
        this.busy = { since: this.busy?.since ?? Date.now(), error };
        if (tries === MOST_TRIES) throw error;
        continue;
      }
      rate.accepted(pauses);
      this.busy = undefined;
      if (!refusal) return { ...answer, data: this.parse(NoWebPage, answer.data) };
      if (refusal.problem.type !== "badNonce" || tries === MOST_TRIES) throw errorFor(this.host, refusal);
    }
  }

  private async awaitTurn(startedAt: number): Promise<void> {
    const { rate, services } = this;
    for (;;) {
      const opensAt = Math.max(rate.pausedUntil, this.lastStart + rate.gapMs);
      // The resources of a preview share one spell of patience.
      const patientFrom = Math.max(this.busy?.since ?? 0, services.isPreviewing() ? 0 : startedAt);
      if (this.busy && opensAt > patientFrom + PATIENCE_MS) throw this.busy.error;
      if (opensAt <= Date.now()) break;
      await services.pace.sleep(Math.ceil(opensAt - Date.now()));
    }
    this.lastStart = Date.now();
  }
}
