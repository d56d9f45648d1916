import { MijnHostClient } from "../../api/client";
import { Cancelled, MijnHostError } from "../../api/errors";
import { redactor } from "../../shared/redact";
import { formatLine, Line } from "../format/lines";
import { EXCERPT_LENGTH, printable } from "../format/printable";
import { Claim, Claims } from "../program/program";
import { Context, Service } from "../resource/context";
import { Props, traitsAt } from "../resource/field";
import { Wanted } from "../resource/inputs";
import { FailedUpkeep, Resource } from "../resource/lifecycle";
import { loadState, newState, Saved } from "../resource/state";
import { Plan } from "../resource/steps";
import { Log, Memory, Run } from "./run";

import type { Mutex } from "async-mutex";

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
  /** The inputs that the program gives as secrets, and those that it did last time. */
  secretInputs?: string[];
  oldSecretInputs?: string[];
  /** The adapter gets a create or update in a preview too, and calls `awaitDeferred` before each. */
  canDefer?: boolean;
}

/** One call for one resource. Its plans see it as their `Context`. */
export class Operation implements Context<Saved> {
  readonly resource: Resource;
  readonly name: string;
  readonly log: Log;
  readonly claims: Claims;
  readonly memory: Memory;
  /** When waits give up, in milliseconds since the epoch. */
  readonly deadline: number;
  since = 0;
  /** A preview takes no lock. */
  lock: (...mutexes: Mutex[]) => Promise<void> = () => Promise.resolve();
  private current = newState();
  private claimed?: Pick<Claim, "inputs" | "step">;
  private readonly secrets: string[] = [];
  private redact?: (text: string) => string;
  private reader?: MijnHostClient;

  constructor(
    readonly run: Run,
    readonly call: Call,
  ) {
    const { resource, name, log, timeoutSeconds, secretInputs = [], oldSecretInputs = [] } = call;
    const say = (level: keyof Log) => (message: string) => log[level](printable(this.hide(message)));
    this.resource = resource;
    this.name = name;
    this.log = { progress: say("progress"), notice: say("notice"), warn: say("warn") };
    this.claims = run.claims;
    this.memory = run.memoryOf(name);
    this.deadline = Date.now() + (timeoutSeconds || (resource.slow ? 3600 : 600)) * 1000;
    for (const key of [...secretInputs, ...oldSecretInputs]) this.memory.secretInputs.add(key);
  }

  get api(): MijnHostClient {
    return (this.reader ??= this.client({ readOnly: true }));
  }

  get isReplacement(): boolean {
    return this.memory.replaced === true;
  }

  /** It holds at every moment all that may have been written, so it can be saved on any error. */
  get state(): Saved {
    return this.current;
  }

  /** The claim follows a create or update as it comes to own more. */
  set state(state: Saved) {
    this.current = state;
    if (this.claimed) this.claims.add({ name: this.name, resource: this.resource, state, ...this.claimed });
  }

  /** This operation is also the plan's view of the state, which moves on with each step. */
  planner(wanted: Wanted): () => Promise<Plan<Props, Props>> {
    const context = Object.assign(this, wanted);
    return () => this.resource.plan(context);
  }

  /** Given an error, it is undefined too unless that is one of the failures that a plan can meet. */
  onFailedUpkeep(wanted: Wanted, error?: unknown): FailedUpkeep | undefined {
    const isFailure = error === undefined || (error instanceof MijnHostError && !(error instanceof Cancelled));
    return isFailure ? this.resource.onFailedUpkeep?.(Object.assign(this, wanted)) : undefined;
  }

  load(id: string, outputs: Props): Saved {
    const state = loadState(this.resource, id, outputs);
    this.hideSecrets({ ...outputs, ...state.declared });
    return state;
  }

  /** Notes that the program declares this resource. */
  claim(inputs: Props, step: Claim["step"]): void {
    this.claimed = { inputs, step };
    this.state = this.current;
  }

  shared<T>(make: (api: MijnHostClient, key: string) => T, key?: string): T {
    return this.run.shared(make, key);
  }

  service<T>(make: Service<T>): T {
    return this.run.service(make);
  }

  isSecret = (...inputs: string[]): boolean => inputs.some((key) => this.memory.secretInputs.has(key));

  /** Keeps the secrets among these values out of every message. An output that is made from one may hold public records. */
  hideSecrets(values: Props): void {
    const { inputs, outputs } = this.resource;
    for (const [key, value] of Object.entries(values)) {
      const declared = traitsAt(inputs, key).secret || traitsAt(outputs, key).secret;
      if (declared && typeof value === "string" && value !== "") this.secrets.push(value);
      else if (key in inputs.shape && (declared || this.isSecret(key)))
        for (const text of valuesIn(value)) this.secrets.push(text, text.slice(0, EXCERPT_LENGTH));
    }
    this.redact = undefined;
  }

  hide(message: string): string {
    return (this.redact ??= redactor(this.secrets))(message);
  }

  refuse(reasons: string[]): void {
    if (reasons.length > 0) throw new MijnHostError(this.hide(reasons.join("\n")));
  }

  /** Prints the lines that this run has not printed for the resource yet. */
  say = (lines: Line[]): void => {
    const { announced } = this.memory;
    const [notices, warnings]: [string[], string[]] = [[], []];
    for (const line of lines) {
      const text = formatLine(line);
      if (line.says === undefined || announced.has(text)) continue;
      announced.add(text);
      (line.loses || line.warns ? warnings : notices).push(text);
    }
    if (notices.length > 0) this.log.notice(notices.join("\n"));
    if (warnings.length > 0) this.log.warn(warnings.join("\n"));
  };

  client(limits: { readOnly?: boolean; resend?: boolean }): MijnHostClient {
    const { deadline, log, secrets } = this;
    return this.run.api.forOperation({ deadline, progress: log.progress, warn: log.warn, secrets, ...limits });
  }
}

export async function perform<T>(run: Run, call: Call, work: (operation: Operation) => Promise<T>): Promise<T> {
  const operation = new Operation(run, call);
  run.active.add(operation);
  try {
    return await work(operation);
  } finally {
    run.active.delete(operation);
  }
}
