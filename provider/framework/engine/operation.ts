import { MijnHostClient } from "../../api/client";
import { ReadOnlyClient } from "../../api/read-only-client";
import { isFailure, MijnHostError } from "../../shared/errors";
import { Freshness } from "../../shared/freshness";
import { formatLine, Line } from "../format/lines";
import { Program } from "../program/fact";
import { KnownResource } from "../program/known-resources";
import { Context, PlanContext } from "../resource/context";
import { Props } from "../resource/field";
import { Wanted } from "../resource/inputs";
import { FailedRenewal, Resource } from "../resource/lifecycle";
import { newState, State } from "../resource/state";
import { Plan } from "../resource/steps";
import { Redaction } from "./redaction";
import { Log, Memory, Run } from "./run";
import { loadState, Saved } from "./saved-state";

import type { Mutex } from "async-mutex";

/** Two resources can have the same kind and name, if their parents are of different types. */
export const resourceName = (kind: string, name: string, parentTypes = ""): string =>
  `${kind} "${name}"${parentTypes && ` in ${parentTypes}`}`;

/** What an adapter knows of one call from the engine. */
export interface Call {
  resource: Resource;
  /** From `resourceName`. */
  name: string;
  log: Log;
  timeoutSeconds?: number;
  /** The inputs that the program gives as secrets, and those that it did last time. */
  secretInputs?: string[];
  oldSecretInputs?: string[];
  /** The adapter gets a create or update in a preview too, and calls `awaitOwnPlan` for it. */
  canDefer?: boolean;
}

/** How a plan reads. */
export interface ReadRules {
  freshness: Freshness;
  /** It gives the freshness that holds once the locks are taken. */
  lock(mutexes: Mutex[]): Promise<Freshness>;
}

/** Where nothing is written, as in a preview or a refresh, any read of the run will do and no lock is taken. */
export const ANY_READ: ReadRules = { freshness: "any", lock: () => Promise.resolve("any") };

/** One call for one resource. The resource itself never sees this, but only the contexts that it makes. */
export class Operation {
  readonly resource: Resource;
  readonly name: string;
  readonly log: Log;
  readonly redaction: Redaction;
  readonly program: Program;
  readonly memory: Memory;
  /** When waits give up, in milliseconds since the epoch. */
  deadline: number;
  private current: Saved = newState();
  private declaredAs?: Pick<KnownResource, "inputs" | "op">;
  private reader?: ReadOnlyClient;

  constructor(
    readonly run: Run,
    readonly call: Call,
  ) {
    const { resource, name, log, timeoutSeconds, secretInputs = [], oldSecretInputs = [] } = call;
    const redacted = (level: "progress" | "notice" | "warn") => (message: string) =>
      log[level](this.redaction.text(message));
    this.resource = resource;
    this.name = name;
    this.redaction = new Redaction(resource, (input) => this.isSecret(input), run.secretRecords);
    this.log = { progress: redacted("progress"), notice: redacted("notice"), warn: redacted("warn") };
    this.program = run.resources.programFor(name);
    this.memory = run.memoryOf(name);
    this.deadline = Date.now() + (timeoutSeconds || (resource.slow ? 3600 : 600)) * 1000;
    for (const key of [...secretInputs, ...oldSecretInputs]) this.memory.secretInputs.add(key);
  }

  /** It holds at every moment all that may have been written, so it can be saved on any error. */
  get state(): Saved {
    return this.current;
  }

  /** The resource's facts follow a create or update as it comes to own more. */
  set state(state: Saved) {
    this.current = state;
    const { name, resource, declaredAs } = this;
    if (declaredAs) this.run.resources.set({ name, resource, state, ...declaredAs });
  }

  /** Notes that the program declares this resource, and publishes its facts. */
  publish(inputs: Props, op: KnownResource["op"]): void {
    this.declaredAs = { inputs, op };
    this.state = this.current;
  }

  load(id: string, outputs: Props): Saved {
    const state = loadState(this.resource, id, outputs);
    this.redaction.learn({ ...outputs, ...state.declared });
    this.redaction.learnOwned(state);
    return state;
  }

  context(freshness: Freshness = "any"): Context<State> {
    return Object.freeze(this.newContext(freshness));
  }

  planContext(wanted: Wanted, rules = ANY_READ): PlanContext {
    const lock = async (...mutexes: Mutex[]) =>
      this.planContext(wanted, { ...rules, freshness: await rules.lock(mutexes) });
    return Object.freeze(Object.assign(this.newContext(rules.freshness), wanted, { lock }));
  }

  planner(wanted: Wanted): (rules: ReadRules) => Promise<Plan<Props, Props>> {
    return (rules) => this.resource.plan(this.planContext(wanted, rules));
  }

  /** For an `error` that is no failure, it is undefined too. */
  onFailedRenewal(wanted: Wanted, error?: unknown): FailedRenewal | undefined {
    return error === undefined || isFailure(error)
      ? this.resource.onFailedRenewal?.(this.planContext(wanted))
      : undefined;
  }

  isSecret = (...inputs: string[]): boolean => inputs.some((key) => this.memory.secretInputs.has(key));

  refuse(reasons: string[]): void {
    if (reasons.length > 0) throw new MijnHostError(reasons.join("\n"));
  }

  /** Prints the lines that this run has not printed for the resource yet. */
  say = (lines: Line[]): void => {
    const { announced } = this.memory;
    const [notices, warnings]: [string[], string[]] = [[], []];
    for (const line of lines) {
      const text = formatLine(line);
      if (line.says === undefined || announced.has(text)) continue;
      announced.add(text);
      (line.loses || line.warns ? warnings : notices).push(this.redaction.line(line));
    }
    if (notices.length > 0) this.call.log.notice(notices.join("\n"));
    if (warnings.length > 0) this.call.log.warn(warnings.join("\n"));
  };

  client(limits: { readOnly?: boolean; resend?: boolean }): MijnHostClient {
    const { deadline, log, redaction } = this;
    const { secrets } = redaction;
    const isPreviewing = () => this.run.previewing.has(this);
    return this.run.api.forOperation({
      isPreviewing,
      deadline,
      progress: log.progress,
      warn: log.warn,
      secrets,
      ...limits,
    });
  }

  /** Counts the operation as under way while `work` runs, and redacts what that throws. */
  async carryOut<T>(work: (operation: Operation) => Promise<T>): Promise<T> {
    // A deferred plan outlives the call that began it, so each has a place of its own.
    const active = { deadline: this.deadline, log: this.log };
    this.run.active.add(active);
    try {
      return await work(this);
    } catch (error) {
      throw this.redaction.error(error);
    } finally {
      this.run.active.delete(active);
    }
  }

  private newContext(freshness: Freshness): Context<State> {
    const { run, resource, name, program, isSecret } = this;
    const { id, declared, owned, observed, thisRun } = this.state;
    const reader = () => (this.reader ??= this.client({ readOnly: true }));
    return {
      state: Object.freeze({ id, declared, owned, observed, thisRun }),
      resource,
      name,
      // A resource that needs no account must not fail for lack of an API key.
      get api() {
        return reader();
      },
      program,
      freshness,
      shared: (make, key) => run.shared(make, key),
      service: (make) => run.service(make),
      isSecret,
    };
  }
}

export const perform = <T>(run: Run, call: Call, work: (operation: Operation) => Promise<T>): Promise<T> =>
  new Operation(run, call).carryOut(work);
