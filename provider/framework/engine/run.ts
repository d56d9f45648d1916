import { MijnHostClient } from "../../api/client";
import { ReadOnlyClient } from "../../api/read-only-client";
import { resolveSettings } from "../../api/settings";
import { digestOf } from "../../shared/digest";
import { memoized } from "../../shared/memoized";
import { Pace } from "../../shared/pace";
import { GivenSettings, resolveRunSettings } from "../../shared/settings";
import { KnownResources } from "../program/known-resources";
import { Peers } from "../program/peers";
import { Service } from "../resource/context";
import { Props } from "../resource/field";
import { DeferredPlans } from "./deferred-plans";
import { secretRecords } from "./redaction";

export interface Log {
  /** Passing news of a long wait. */
  progress: (message: string) => void;
  /** What is about to happen, or what it costs. */
  notice: (message: string) => void;
  warn: (message: string) => void;
  /** Resolves once the engine has all that was said so far. Absent: it gets each message at once. */
  flush?: () => Promise<void>;
}

/** What a run remembers of one resource from one call to the next. */
export interface Memory {
  /** The engine's inputs of the last run. Unlike the outputs, they also follow a run that changed nothing. */
  oldInputs?: Props;
  /** What check has just accepted. The next diff is then for the program, and not for a refresh. */
  checked?: Props;
  /** Diff has asked for a replacement. */
  replaced?: boolean;
  /** The inputs that are secret, or were so last time. */
  secretInputs: Set<string>;
  announced: Set<string>;
}

/**
 * One configured provider for the length of one Pulumi command, and all that it remembers. Its settings are read on first
 * use, so that bad ones fail each call that needs them and no other.
 */
export class Run {
  readonly resources = new KnownResources();
  /** The calls that are under way, oldest first. */
  readonly active = new Set<{ deadline: number; log: Log }>();
  /** The calls whose plan is only being previewed. */
  readonly previewing = new Set<object>();
  readonly secretRecords = secretRecords();
  readonly deferred = new DeferredPlans();
  readonly memoryOf = memoized((): Memory => ({ announced: new Set(), secretInputs: new Set() }));
  private readonly cancellation = new AbortController();
  private readonly made = new Map<unknown, Map<string, unknown>>();
  private client?: MijnHostClient;
  private digest?: string;

  /** Without `peers`, it is the command's only provider. */
  constructor(
    private readonly settings: GivenSettings,
    readonly peers?: Peers,
  ) {}

  get api(): MijnHostClient {
    return (this.client ??= new MijnHostClient(this.settings, this.cancellation));
  }

  /** The clock and the restriction for writes to any service. They need no API key. */
  get rules(): { pace: Pace; readOnly: boolean } {
    const { pollInterval, readOnly } = resolveRunSettings(this.settings);
    return { pace: new Pace(pollInterval, this.cancellation.signal), readOnly };
  }

  /** Tells one API key from another, without giving it away. */
  get keyDigest(): string {
    return (this.digest ??= digestOf(resolveSettings(this.settings).apiKey));
  }

  cancel(): void {
    this.cancellation.abort();
  }

  shared<T>(make: (api: ReadOnlyClient, key: string) => T, key = ""): T {
    return this.once(make, key, () => make(this.sharedClient(), key));
  }

  service<T>(make: Service<T>): T {
    return this.once(make, "", () =>
      make({ settings: this.settings, pace: this.rules.pace, isPreviewing: this.isPreviewing }),
    );
  }

  private readonly isPreviewing = () => this.previewing.size > 0;

  private once<T>(kind: unknown, key: string, make: () => T): T {
    const made = this.made.get(kind) ?? new Map<string, unknown>();
    if (!made.has(key)) this.made.set(kind, made.set(key, make()));
    return made.get(key) as T;
  }

  /** Any call may be waiting for a shared read. So the read has the latest of their deadlines, and the oldest one's log. */
  private sharedClient(): ReadOnlyClient {
    const { active } = this;
    return this.api.forOperation({
      readOnly: true,
      isPreviewing: this.isPreviewing,
      deadline: () => (active.size > 0 ? Math.max(...[...active].map(({ deadline }) => deadline)) : undefined),
      progress: (message) => [...active][0]?.log.progress(message),
      warn: (message) => [...active][0]?.log.warn(message),
    });
  }
}
