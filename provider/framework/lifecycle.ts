// What a resource declares and does. It sees plain values: no secret wrapper, and no unknown.
import * as z from "zod";
import { MijnHostError } from "../api/errors";
import type { RecordIndex } from "./changes";
import type { Rival } from "./claims";
import type { Context } from "./context";
import { Props } from "./field";
import type { Step } from "./plan";
import type { State } from "./state";

export interface Log {
  /** Passing news of a long wait. */
  progress: (message: string) => void;
  /** What is about to happen, or what it costs. */
  notice: (message: string) => void;
  warn: (message: string) => void;
}

/** What the program asks for, as far as that is known. */
export interface Wanted<I = Props, O = Props> {
  /** At preview, those that depend on other resources are absent. */
  inputs: Partial<I>;
  /** The inputs that are known only in part, as the program gives them. */
  partlyKnown: Props;
  /** The outputs before this update; empty for a create. */
  olds: Partial<I & O>;
  /** Whether the program sets this input, known or not. */
  given: (key: keyof I & string) => boolean;
  /** Whether these inputs are either known or omitted. */
  known: (...keys: (keyof I & string)[]) => boolean;
  /** Whether this input is known and means something else than in `olds`. */
  changed: (key: keyof I & string) => boolean;
}

export interface Lifecycle<I = Props, O = Props, W = Props> {
  /** Refuses inputs that do not fit together, without asking the API. */
  validate?(wanted: Wanted<I, O>): void;
  /** What to warn of at every preview and refresh, whether or not anything changes. */
  warnings?(inputs: Partial<I>, state: State<I, O, W>, context: Context): string[];
  /** Names the remote objects that these inputs ask for, and those that are owned. */
  claims?(inputs: Partial<I>, owned: Partial<W>): string[];
  /** For objects that resources can hold in part: who would undo these inputs. `planDelete` must then spare their part. */
  rivals?(context: Context, inputs: Partial<I>): Rival[];
  /** Whether an input that looks changed is the same after all, given what is owned. */
  equivalent?(key: string, inputs: Partial<I>, state: State<I, O, W>): boolean;
  /** Whether a read has found drift that no input shows. */
  drifted?(state: State<I, O, W>): boolean;
  /** Whether there is work that is neither a changed input nor drift, such as a renewal. */
  due?(inputs: Partial<I>, state: State<I, O, W>): boolean;
  /** Like `due`, for work that only a read can show. It is asked when a declared resource has no other work. */
  findsWork?(context: Context, inputs: Partial<I>, state: State<I, O, W>): Promise<boolean>;
  /**
   * The steps from what is there to what is wanted, for a create and an update alike. It only reads, and notes in
   * `state` what its reads prove. A preview prints the steps and drops the notes.
   */
  plan(context: Context, wanted: Wanted<I, O>, state: State<I, O, W>): Promise<Step<W>[]>;
  planDelete(context: Context, state: State<I, O, W>): Promise<Step<W>[]>;
  /** Notes what is there now in `state.observed`. False when it is proven gone. */
  read(context: Context, state: State<I, O, W>): Promise<boolean>;
  /** The outputs that stay known, found without state from the inputs of the last run. It serves previews only. */
  recall?(context: Context, olds: Partial<I>): Promise<Partial<O>>;
  /** In place of `recall`, for outputs that follow from the inputs alone. Each is undefined while those are not known. */
  derive?(inputs: Partial<I>): Partial<O>;
  /** The Pulumi id of a new resource. A create that fails before there is one saves nothing. */
  newId(inputs: I, owned: Partial<W>): string | undefined;
  /** The state from which `read` can start, given only the id of an import or `get`. */
  identify?(id: string): Omit<State<I, O, W>, "observed">;
}

export interface Declaration<I extends z.ZodObject = z.ZodObject, O extends z.ZodObject = z.ZodObject> {
  kind: string;
  description: string;
  /** What removing the resource does. */
  onDelete: string;
  /** Removing it only forgets it, so `mijnhost review` counts no loss. */
  deletesNothing?: boolean;
  /** The id that import and `get` take. */
  idForm?: string;
  example: z.input<I>;
  inputs: I;
  outputs: O;
  /** The records in the inputs that hold some. The inputs may hold unknowns; undefined when too little is known. */
  indexRecords?: (inputs: Props) => RecordIndex | undefined;
  /** It lives in state alone and needs no account. */
  local?: boolean;
  /** It waits for an order or for issuance, so its default timeout is long. */
  slow?: boolean;
}

export type Resource = Declaration & Lifecycle;

/** Erases the types, for the framework: it only passes on values that `inputs` has parsed. */
export function defineResource<I extends z.ZodObject, O extends z.ZodObject, W>(
  resource: Declaration<I, O> & Lifecycle<z.output<I>, z.output<O>, W>,
): Resource {
  return resource;
}

/** Inputs that cannot be accepted. Each reason names an input and the remedy. */
export class Refusal extends MijnHostError {
  readonly reasons: string[];

  constructor(...reasons: string[]) {
    super(reasons.join("\n"));
    this.reasons = reasons;
  }
}

/** Gathers refusals, so that one preview can report every wrong input. */
export class Refusals {
  private readonly reasons: string[] = [];

  add(...reasons: string[]): undefined {
    this.reasons.push(...reasons);
  }

  /** For `.catch`. */
  readonly note = (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
    this.add(...error.reasons);
  };

  /** The result, or undefined when it is refused. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      return this.note(error);
    }
  }

  throwAny(): void {
    if (this.reasons.length > 0) throw new Refusal(...this.reasons);
  }
}

/** The resource exists, but is unfinished. The adapters save `outputs` as its state. */
export class Unfinished extends MijnHostError {
  constructor(
    message: string,
    readonly id: string,
    readonly outputs: Props,
  ) {
    super(message);
  }
}
