import { z } from "zod";
import { MijnHostClient } from "../api/client";
import { MijnHostError } from "../api/errors";
import { Claims } from "./claims";
import { Props } from "./field";

export interface Log {
  /** Passing news of a long wait. */
  progress: (message: string) => void;
  /** What is about to happen, or what it costs. */
  notice: (message: string) => void;
  warn: (message: string) => void;
}

export interface Context {
  readonly api: MijnHostClient;
  readonly claims: Claims;
  readonly log: Log;
  /** When waits give up, in milliseconds since the epoch. */
  readonly deadline: number;
}

/** A resource as it is saved: its inputs and outputs, and its private notes. */
export interface State<V = Props, M = Props> {
  id: string;
  values: Partial<V>;
  memo: Partial<M>;
}

/**
 * The state that a create or update keeps up to date as it works. Once `exists` is set, a failure saves the draft
 * and the next run continues from it as an update.
 */
export interface Draft<V = Props, M = Props> extends State<V, M> {
  exists: boolean;
}

/** Inputs as far as they are known. At preview, those that depend on other resources are absent. */
export interface Proposal<I = Props> {
  inputs: Partial<I>;
  /** Whether the program sets this input, known or not. */
  given: (key: keyof I & string) => boolean;
  /** Whether these inputs are either known or omitted. */
  known: (...keys: (keyof I & string)[]) => boolean;
}

export interface Review<I = Props> extends Proposal<I> {
  /** The inputs of the last run; absent when the resource is to be created. */
  olds?: Partial<I>;
  /** Whether this input is known and differs in meaning from the last run's. */
  changed: (key: keyof I & string) => boolean;
}

export interface Lifecycle<I = Props, O = Props, M = Props> {
  /** Refuses inputs that do not fit together, without asking the API. */
  validate?(proposal: Proposal<I>): void;
  /** Names the remote objects that these inputs stand for. */
  claims?(inputs: Partial<I>): string[];
  /** Refuses or announces a change before it is made. It only reads, and may return hidden inputs. */
  review?(context: Context, review: Review<I>): Promise<Partial<I> | void>;
  /** Whether an input that looks changed is the same after all, given what the state knows. */
  equivalent?(key: string, inputs: Partial<I>, state: State<I & O, M>): boolean;
  /** Whether there is work to do that no input shows. It is called for every resource in state. */
  outstanding?(context: Context, inputs: Partial<I>, state: State<I & O, M>): boolean;
  /** On success the inputs are saved, apart from those that the result overrides. */
  create(context: Context, inputs: I, draft: Draft<I & O, M>): Promise<Partial<I> | void>;
  update(context: Context, inputs: I, draft: Draft<I & O, M>): Promise<Partial<I> | void>;
  /** What is there now, or undefined when it is proven gone. It may change `state.memo`. */
  read(context: Context, state: State<I & O, M>): Promise<Partial<I & O> | undefined>;
  /** The state from which `read` can start, given only an id. */
  identify?(id: string): State<I & O, M>;
  delete(context: Context, state: State<I & O, M>): Promise<void>;
}

export interface Declaration<I extends z.ZodObject = z.ZodObject, O extends z.ZodObject = z.ZodObject> {
  kind: string;
  description: string;
  /** What removing the resource does. */
  onDelete: string;
  /** The id that import and `get` take. */
  idForm?: string;
  example: z.input<I>;
  inputs: I;
  outputs: O;
  /** It lives in state alone and needs no account. */
  local?: boolean;
  /** It waits for an order or for issuance, so its default timeout is long. */
  slow?: boolean;
}

export type Resource = Declaration & Lifecycle;

/** Erases the types, for the adapters: they only pass on values that `inputs` has parsed. */
export function defineResource<I extends z.ZodObject, O extends z.ZodObject, M>(
  resource: Declaration<I, O> & Lifecycle<z.output<I>, z.output<O>, M>,
): Resource {
  return resource;
}

/** An input that cannot be accepted. */
export class Refusal extends MijnHostError {
  constructor(
    readonly property: string,
    message: string,
  ) {
    super(message);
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
