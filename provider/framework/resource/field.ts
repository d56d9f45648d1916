import * as z from "zod";
import { isObject } from "../../shared/json";
import { Line } from "../format/lines";

export type Props = Record<string, unknown>;

/** Read-only at every depth. */
export type Frozen<T> = unknown extends T ? T : { readonly [K in keyof T]: Frozen<T[K]> };

/** What the framework needs to know about a field besides its type. */
export interface Traits<T = unknown> {
  secret?: boolean;
  /** For a secret that has parts: the texts that messages must hide. By default, those are all its texts. */
  secretTexts?: (value: unknown) => string[];
  /** Outputs only: it is secret when this holds of the resource's values. */
  secretIf?: (values: Props) => boolean;
  /** What it may turn out to cancel or remove, while it is not known. */
  mayLose?: string;
  /** It may turn out to cause an order, while it is not known. */
  mayCharge?: "month" | "once";
  /** A change needs a new resource. */
  replaces?: boolean;
  /** Omitting it is a change, where otherwise it would mean "not managed". */
  omissionCounts?: boolean;
  /** A change to it alone is no change. */
  neverDiffs?: boolean;
  /** The API cannot change it once the object is ordered. */
  fixedAtOrder?: boolean;
  /** Text in which every character counts, so a number in its place may have lost a leading zero. */
  verbatim?: boolean;
  /** It holds DNS records, which are shown one by one and in no order. */
  holdsRecords?: boolean;
  /** Outputs only: no update changes it, and the resource's `recall` or `derive` gives it. */
  staysKnown?: boolean;
  /** Two values are the same when this gives equal results. */
  meaning?: (value: T, siblings: Props) => unknown;
  /** Outputs only: the inputs whose change may change it. Without this, it is fixed once it is known. */
  changesWith?: string[];
}

const declaredTraits = new WeakMap<z.core.$ZodType, Traits>();

export function field<S extends z.ZodType>(
  schema: S,
  description: string,
  traits: Traits<NonNullable<z.output<S>>> = {},
): S {
  const described = schema.describe(description);
  declaredTraits.set(described, traits as Traits);
  return described;
}

export const traitsOf = (schema: z.core.$ZodType | undefined): Traits => (schema && declaredTraits.get(schema)) ?? {};

export const traitsAt = ({ shape }: { shape: z.ZodRawShape }, key: string): Traits => traitsOf(shape[key]);

/** Outputs that are empty until a read gives them a value. */
export const output = z.string().default("");
export const outputList = z.array(z.string()).default([]);

/** An object nested in an input. A misspelt key is an error. */
export const nested = <T extends z.ZodRawShape>(title: string, description: string, fields: T) =>
  z.strictObject(fields).meta({ title, description });

export const inputKeys = ({ inputs }: { inputs: z.ZodObject }): string[] => Object.keys(inputs.shape);

export const recordInputs = (resource: { inputs: z.ZodObject }): string[] =>
  inputKeys(resource).filter((key) => traitsAt(resource.inputs, key).holdsRecords);

/** Pulumi loses the id of a resource whose outputs hold an `undefined`. */
export const withoutUndefined = (props: Props): Props => JSON.parse(JSON.stringify(props)) as Props;

export const only = (props: object, keys: string[]): Props =>
  Object.fromEntries(
    keys.map((key) => [key, (props as Props)[key]] as const).filter(([, value]) => value !== undefined),
  );

export const where = (props: object, test: (key: string) => unknown): Props =>
  only(props, Object.keys(props).filter(test));

const fingerprint = (value: unknown) =>
  JSON.stringify(value, (_, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

export const sameValue = (a: unknown, b: unknown): boolean => a === b || fingerprint(a) === fingerprint(b);

/** Whether one input means the same in two sets of values. */
export function sameMeaning(inputs: z.ZodObject, key: string, a: Props, b: Props): boolean {
  if (sameValue(a[key], b[key])) return true;
  const { meaning } = traitsAt(inputs, key);
  if (!meaning || a[key] === undefined || b[key] === undefined) return false;
  try {
    return sameValue(meaning(a[key], a), meaning(b[key], b));
  } catch {
    // What a refresh found may be something that no program could declare.
    return false;
  }
}

/** DNS records by set, and then by value, each with its TTL or `true`. A part that is not known yet is the engine's unknown. */
export type RecordIndex = Record<string, Record<string, number | true> | string>;

export interface RecordDisplay {
  /** The inputs may hold unknowns. Undefined when too little is known. */
  index(inputs: Props): RecordIndex | undefined;
  /** A line for each record that differs. Undefined when either side cannot be indexed. */
  describeChanges(olds: Props, news: Props): Line[] | undefined;
  /** The values that these inputs declare, in each spelling that a message may quote. */
  spellings(inputs: Props): string[];
}

export interface Declaration<I extends z.ZodObject = z.ZodObject, O extends z.ZodObject = z.ZodObject> {
  kind: string;
  description: string;
  /** What removing such a resource does. */
  onDelete: string;
  /** The id that import and `get` take. */
  idForm?: string;
  example: z.input<I>;
  inputs: I;
  outputs: O;
  /** For a resource that has inputs with `holdsRecords`. */
  records?: RecordDisplay;
  /** It lives in state alone and needs no account. */
  local?: boolean;
  /** It waits for an order or for issuance, so its default timeout is long. */
  slow?: boolean;
}
