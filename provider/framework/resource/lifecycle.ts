// What a resource does. It sees plain values: no secret wrapper, and no unknown.
import * as z from "zod";
import { Line } from "../format/lines";
import { Program, PublishedFact } from "../program/fact";
import { RemoteObject } from "../program/remote-object";
import { Context, PlanContext } from "./context";
import { Declaration, Frozen, Props } from "./field";
import { Wanted } from "./inputs";
import { Migrations } from "./migrations";
import { State } from "./state";
import { Patch, Plan, Step } from "./steps";

export interface Reading<W, V> extends Patch<W, V> {
  warnings?: Line[];
  /** The object is gone, but the resource stays in state, as creating it again would order it again. */
  gone?: boolean;
}

/** What deleting a resource does to one thing that it holds. */
export interface DeleteEffect extends Pick<Line, "loses"> {
  /** Absent if no other resource could hold it. */
  object?: RemoteObject;
  /** The object's name holds a secret. */
  secret?: boolean;
  says: string;
  /** The cost that the delete ends. */
  saves?: Line["cost"];
  /** Other objects that this resource's writes may have changed. They are not saved. */
  overlaps?: () => RemoteObject[];
}

export interface FailedRenewal {
  /** The update succeeds all the same, and adds this to the failure. Absent: only the preview does. */
  warning?: string;
}

/**
 * `drift`: a read has found something that no input shows, so a refresh reports it. `pending`: there may be other work,
 * such as a renewal or the end of a transfer.
 */
export type ReasonToPlan = "drift" | "pending";

export interface Lifecycle<I = Props, O = Props, W = Props> {
  /** Why inputs do not fit together, each with the remedy. It asks the API nothing. A parser's error counts too. */
  validate?(wanted: Wanted<I, O, W>): string[];
  /** What to warn of in the program's inputs, whether or not they change. */
  inputWarnings?(context: Context, inputs: Partial<I>): Line[];
  /** What to warn of in the object, at every preview and refresh. */
  warnings?(inputs: Partial<I>, state: State<I, O, W>): string[];
  /** All that other resources may know of this one, its claims included. It is asked again whenever state changes. */
  facts?(inputs: Partial<I>, state: State<I, O, W>): PublishedFact[];
  /** Why these inputs cannot stand beside the program's other resources, apart from a `claim` that both make. */
  conflicts?(program: Program, inputs: Partial<I>): string[];
  /** The record values that state owns. They are secret if the inputs that hold records are. */
  ownedValues?(state: State<I, O, W>): readonly string[];
  /** Whether an input that looks changed is the same after all, given what is owned. */
  equivalent?(key: string, inputs: Partial<I>, state: State<I, O, W>): boolean;
  /** Whether to plan although no input has changed. The plan then decides whether there is an update. */
  reasonToPlan?(inputs: Partial<I>, state: State<I, O, W>, program: Program): ReasonToPlan | undefined;
  /** The steps from what is there to what is wanted, for a create and an update alike. */
  plan(context: PlanContext<I, O, W>): Promise<Plan<W, I & O>>;
  /** No other resource's plan depends on what this one finds, so it need not be made in the program's order. */
  plansAlone?: boolean;
  /** Starts the shared read that the plan of a later resource will need, from that resource's `input` as it was typed. */
  readAhead?: { input: string; read(context: Context, value: string): Promise<unknown> };
  /** Defined if this update is only a renewal. The program did not ask for that, so its failure must not stop the stack. */
  onFailedRenewal?(context: PlanContext<I, O, W>): FailedRenewal | undefined;
  /** The steps that tidy up after a create or update has failed, before that is reported. */
  planAfterFailure?(context: Context<State<I, O, W>>): Promise<Step<W, I & O>[]>;
  /** What the resource holds, and what deleting it does to each. Omitted: a loss, in the words of `onDelete`. */
  deleteEffects?(state: State<I, O, W>, isSecret: Context["isSecret"]): DeleteEffect[];
  /** The steps that have those effects. `going` are those whose object no other resource holds; there is at least one. */
  planDelete?(context: Context<State<I, O, W>>, going: DeleteEffect[]): Promise<Step<W, I & O>[]>;
  /** What is there now, for a refresh or else for the look-up of an import or `get`. Undefined when it is proven gone. */
  read(context: Context<State<I, O, W>>, isLookUp: boolean): Promise<Reading<W, I & O> | undefined>;
  /** For an object that is gone under a new API key: whether something else shows that the account is the same. */
  isSameAccount?(context: Context<State<I, O, W>>): Promise<boolean>;
  /** The outputs that stay known, found without state from the inputs of the last run. It serves previews only. */
  recall?(context: Context, olds: Partial<I>): Promise<Frozen<Partial<O>>>;
  /** In place of `recall`, for outputs that follow from the inputs alone. Each is undefined while those are not known. */
  derive?(inputs: Partial<I>): Partial<O>;
  /** The Pulumi id of a new resource. A create that fails before there is one saves nothing. */
  newId(inputs: I, owned: Frozen<Partial<W>>): string | undefined;
  /** The state from which a look-up starts, given only the id of an import or `get`. */
  identify?(id: string): Pick<State<I, O, W>, "id" | "declared" | "owned">;
  migrations?: Migrations;
}

export type Resource = Declaration & Lifecycle;

/** Erases the types, for the framework: it only passes on values that `inputs` has parsed. */
export function defineResource<I extends z.ZodObject, O extends z.ZodObject, W>(
  resource: Declaration<I, O> & Lifecycle<z.output<I>, z.output<O>, W>,
): Resource {
  return resource;
}

export const deleteEffectsOf = (
  resource: Resource,
  state: State,
  isSecret: Context["isSecret"] = () => false,
): DeleteEffect[] => resource.deleteEffects?.(state, isSecret) ?? [{ says: resource.onDelete, loses: true }];

export const factsOf = (resource: Resource, inputs: Props, state: State): PublishedFact[] =>
  resource.facts?.(inputs, state) ?? [];
