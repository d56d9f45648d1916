import type { Mutex } from "async-mutex";
import { MijnHostClient } from "../api/client";
import { redact } from "../api/redact";
import { Claims } from "./claims";
import { Props, traitsAt } from "./field";
import { Log, Resource } from "./lifecycle";
import { EXCERPT_LENGTH, printable } from "./printable";
import type { Memory, Run } from "./run";

/** Two resources can have the same kind and name, if their parents are of different types. */
export const resourceName = (kind: string, name: string, parentTypes = ""): string =>
  `${kind} "${name}"${parentTypes && ` in ${parentTypes}`}`;

/** Hiding a shorter text would hide ordinary words too. */
const SHORTEST_SECRET = 8;

/** The texts in an input that the program gave as a secret. Of a record set, only the values count. */
function valuesIn(value: unknown): string[] {
  if (typeof value === "string") return value.length >= SHORTEST_SECRET ? [value] : [];
  if (typeof value !== "object" || !value) return [];
  return Object.values(("type" in value && "values" in value && value.values) || value).flatMap(valuesIn);
}

/** What an adapter knows of one call from the engine. */
export interface Call {
  resource: Resource;
  /** From `resourceName`. */
  name: string;
  log: Log;
  timeoutSeconds?: number;
  /** The inputs that the program gave as secrets. */
  secretInputs?: string[];
}

/** One call for one resource. */
export class Context {
  readonly resource: Resource;
  readonly name: string;
  readonly log: Log;
  readonly claims: Claims;
  /** When waits give up, in milliseconds since the epoch. */
  readonly deadline: number;
  /** False while a plan is only printed. */
  applying = false;
  /** A shared read is new enough if it started at this time or later. */
  since = 0;
  private readonly secrets: string[] = [];
  private reader?: MijnHostClient;
  private release?: () => void;

  constructor(
    readonly run: Run,
    private readonly call: Call,
    readonly memory: Memory,
  ) {
    const { resource, name, log, timeoutSeconds } = call;
    const say = (level: keyof Log) => (message: string) => log[level](printable(this.hide(message)));
    this.resource = resource;
    this.name = name;
    this.log = { progress: say("progress"), notice: say("notice"), warn: say("warn") };
    this.claims = run.claims;
    this.deadline = Date.now() + (timeoutSeconds || (resource.slow ? 3600 : 600)) * 1000;
  }

  /** It only reads. */
  get api(): MijnHostClient {
    return (this.reader ??= this.client({ readOnly: true }));
  }

  /** For `apply` alone. It resends nothing, as a write is only sent again after a new read. */
  writingClient(): MijnHostClient {
    return this.client({ resend: false });
  }

  shared<T>(make: (api: MijnHostClient) => T): T {
    return this.run.shared(make);
  }

  isSecret(...inputs: string[]): boolean {
    return inputs.some((key) => this.call.secretInputs?.includes(key));
  }

  /** Keeps the secrets among these values out of every message. */
  hideSecretsOf(values: Props): void {
    const { inputs, outputs } = this.resource;
    for (const [key, value] of Object.entries(values)) {
      const secret = traitsAt(inputs, key).secret || traitsAt(outputs, key).secret;
      if (secret && typeof value === "string" && value !== "") this.secrets.push(value);
    }
  }

  /** Also those that the program made secret. Outputs would not do, as they can hold other people's records. */
  hideSecretInputs(inputs: Props): void {
    this.hideSecretsOf(inputs);
    for (const key of this.call.secretInputs ?? [])
      for (const text of valuesIn(inputs[key])) this.secrets.push(text, text.slice(0, EXCERPT_LENGTH));
  }

  hide(message: string): string {
    return redact(message, this.secrets);
  }

  startApplying(): void {
    this.applying = true;
    this.since = Date.now();
  }

  /** Makes the reads that follow, and the step that is planned on them, exclusive. A preview takes no lock. */
  async lock(mutex: Mutex): Promise<void> {
    if (!this.applying || this.release) return;
    this.release = await mutex.acquire();
    this.since = Date.now() + 1;
  }

  unlock(): void {
    this.release?.();
    this.release = undefined;
  }

  private client(limits: { readOnly?: boolean; resend?: boolean }): MijnHostClient {
    const { deadline, log, secrets } = this;
    return this.run.api.forOperation({ deadline, progress: log.progress, warn: log.warn, secrets, ...limits });
  }
}
