import { createHash } from "node:crypto";
import { MijnHostClient } from "../api/client";
import { GivenSettings, resolveSettings } from "../api/settings";
import { Claims } from "./claims";
import { Call, Context } from "./context";
import { Props } from "./field";

/** What a run remembers of one resource from one call to the next. */
export interface Memory {
  /** The engine's inputs of the last run. Unlike the outputs, they also follow a run that changed nothing. */
  oldInputs?: Props;
  /** What check has just accepted. The next diff is then for the program, and not for a refresh. */
  checked?: Props;
  /** Diff has asked for a replacement. */
  replaced?: boolean;
  announced: Set<string>;
}

/** One configured provider for the length of one Pulumi command, and all that it remembers. */
export class Run {
  readonly claims = new Claims();
  private readonly memories = new Map<string, Memory>();
  private readonly made = new Map<unknown, unknown>();
  /** The calls that are under way, oldest first. */
  private readonly active = new Set<Context>();
  private client?: MijnHostClient;
  private digest?: string;
  private cancelled = false;

  constructor(private readonly settings: GivenSettings) {}

  /** Made on first use, so that bad settings fail each call that needs them and no other. */
  get api(): MijnHostClient {
    this.client ??= new MijnHostClient(this.settings);
    if (this.cancelled) this.client.cancel();
    return this.client;
  }

  /** Tells one API key from another, without giving it away. */
  get keyDigest(): string {
    return (this.digest ??= createHash("sha256")
      .update(resolveSettings(this.settings).apiKey)
      .digest("hex")
      .slice(0, 16));
  }

  cancel(): void {
    this.cancelled = true;
    this.client?.cancel();
  }

  async perform<T>(call: Call, work: (context: Context) => Promise<T>): Promise<T> {
    const memory = this.memories.get(call.name) ?? { announced: new Set<string>() };
    this.memories.set(call.name, memory);
    const context = new Context(this, call, memory);
    this.active.add(context);
    try {
      return await work(context);
    } finally {
      this.active.delete(context);
    }
  }

  /** The one result of `make` for this run. It gets a client that only reads. */
  shared<T>(make: (api: MijnHostClient) => T): T {
    if (!this.made.has(make)) this.made.set(make, make(this.sharedClient()));
    return this.made.get(make) as T;
  }

  /** Any call may be waiting for a shared read. So it waits as long as the most patient one, and speaks through the oldest. */
  private sharedClient(): MijnHostClient {
    const { active } = this;
    return this.api.forOperation({
      readOnly: true,
      deadline: () => (active.size > 0 ? Math.max(...[...active].map(({ deadline }) => deadline)) : undefined),
      progress: (message) => [...active][0]?.log.progress(message),
      warn: (message) => [...active][0]?.log.warn(message),
    });
  }
}
