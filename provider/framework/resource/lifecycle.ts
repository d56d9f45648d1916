// What a resource does. It sees plain values: no secret wrapper, and no unknown.
import * as z from "zod";
import { Line } from "../format/lines";
import { Context, KnownClaims, PlanContext } from "./context";
import { Declaration, Frozen, Props } from "./field";
import { Wanted } from "./inputs";
import { Holding, State } from "./state";
import { Patch, Plan, Step } from "./steps";

export interface Reading<W, V> extends Patch<W, V> {
  warnings?: Line[];
  /** The object is gone, but the entry stays, as creating it again would order it again. */
  gone?: boolean;
}

export interface FailedUpkeep {
  /** The update succeeds all the same, and adds this to the failure. Absent: only the preview does. */
  warning?: string;
}

export interface Lifecycle<I = Props, O = Props, W = Props> {
  /** Why inputs do not fit together, each with the remedy. It asks the API nothing. A parser's error counts too. */
  validate?(wanted: Wanted<I, O, W>): string[];
  /** What to warn of in the program's inputs, whether or not they change. */
  inputWarnings?(context: Context, inputs: Partial<I>): Line[];
  /** What to warn of in the object, at every preview and refresh. */
  warnings?(inputs: Partial<I>, state: State<I, O, W>): string[];
  /** The objects that these inputs ask for, and those that are owned. A second resource that claims one is refused. */
  claims?(inputs: Partial<I>, owned: Frozen<Partial<W>>): string[];
  /** Like `claims`, for objects that resources can hold in part. */
  shares?(inputs: Partial<I>, owned: Frozen<Partial<W>>): string[];
  /** For those objects: why these inputs cannot stand beside the program's other resources. */
  conflicts?(context: Context, inputs: Partial<I>): string[];
  /** For those objects: the parts that these inputs declare, which no other entry's delete may remove. */
  keeps?(inputs: Partial<I>): string[];
  /** Whether an input that looks changed is the same after all, given what is owned. */
  equivalent?(key: string, inputs: Partial<I>, state: State<I, O, W>): boolean;
  /**
   * Whether to plan although no input has changed. The plan then decides whether there is an update. `drift` is what a
   * read has found and no input shows, so a refresh reports it. `upkeep` is anything else, such as a renewal. A refresh
   * has no `claims`.
   */
  reasonToPlan?(inputs: Partial<I>, state: State<I, O, W>, claims?: KnownClaims): "drift" | "upkeep" | undefined;
  /** The steps from what is there to what is wanted, for a create and an update alike. */
  plan(context: PlanContext<I, O, W>): Promise<Plan<W, I & O>>;
  /** No other resource's plan depends on what this one finds, so it need not be made in the program's order. */
  plansAlone?: boolean;
  /** For an update that the program did not ask for, such as a renewal: its failure must not hold up the rest of the stack. */
  onFailedUpkeep?(context: PlanContext<I, O, W>): FailedUpkeep | undefined;
  /** What the entry holds, and what deleting it does to each. Omitted: a loss, in the words of `onDelete`. */
  holdings?(state: State<I, O, W>, isSecret: Context["isSecret"]): Holding[];
  /** The steps that do what the holdings say. `going` are those that no other resource holds; there is at least one. */
  planDelete?(context: Context<State<I, O, W>>, going: Holding[]): Promise<Step<W, I & O>[]>;
  /** What is there now, for a refresh or else for the look-up of an import or `get`. Undefined when it is proven gone. */
  read(context: Context<State<I, O, W>>, isLookUp: boolean): Promise<Reading<W, I & O> | undefined>;
  /** The outputs that stay known, found without state from the inputs of the last run. It serves previews only. */
  recall?(context: Context, olds: Partial<I>): Promise<Frozen<Partial<O>>>;
  /** In place of `recall`, for outputs that follow from the inputs alone. Each is undefined while those are not known. */
  derive?(inputs: Partial<I>): Partial<O>;
  /** The Pulumi id of a new resource. A create that fails before there is one saves nothing. */
  newId(inputs: I, owned: Frozen<Partial<W>>): string | undefined;
  /** The state from which a look-up starts, given only the id of an import or `get`. */
  identify?(id: string): Omit<State<I, O, W>, "observed">;
}

export type Resource = Declaration & Lifecycle;

/** Erases the types, for the framework: it only passes on values that `inputs` has parsed. */
export function defineResource<I extends z.ZodObject, O extends z.ZodObject, W>(
  resource: Declaration<I, O> & Lifecycle<z.output<I>, z.output<O>, W>,
): Resource {
  return resource;
}

export const holdingsOf = (resource: Resource, state: State, isSecret: Context["isSecret"] = () => false): Holding[] =>
  resource.holdings?.(state, isSecret) ?? [{ says: resource.onDelete, loses: true }];
