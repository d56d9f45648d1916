import * as z from "zod";
import { isObject } from "../../shared/json";
import { UNKNOWN } from "../format/wire";
import { Declaration, Frozen, Props, sameMeaning, traitsAt, where, withoutUndefined } from "./field";
import { newState, outputsOf, State } from "./state";

/** What the program asks for, as far as that is known. */
export interface Wanted<I = Props, O = Props, W = Props> {
  /** At preview, those that depend on other resources are absent. */
  readonly inputs: Readonly<Partial<I>>;
  /** The inputs that are known only in part, as the program gives them. */
  readonly partlyKnown: Props;
  /** The state and the outputs before this update; empty for a create. */
  readonly before: State<I, O, W>;
  readonly olds: Frozen<Partial<I & O>>;
  /** Whether the program sets this input, known or not. */
  readonly given: (key: keyof I & string) => boolean;
  /** Whether these inputs are either known or omitted. */
  readonly known: (...keys: (keyof I & string)[]) => boolean;
  /** Whether this input is known and means something else than in `olds`. */
  readonly changed: (key: keyof I & string) => boolean;
  /** Whether this is a create, or an update in which an input changes or may. A renewal is neither. */
  readonly isEdited: () => boolean;
}

export function hasUnknown(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasUnknown);
  return isObject(value) ? Object.values(value).some(hasUnknown) : value === UNKNOWN;
}

export const knownPart = (props: Props): Props => where(props, (key) => !hasUnknown(props[key]));

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value ?? undefined;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item == null ? [] : [[key, withoutNulls(item)]])),
  );
}

const pathOf = (key: string, steps: PropertyKey[]) =>
  key + steps.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");

const FORMS: Record<string, string> = {
  string: "must be text",
  number: "must be a number, in digits and without a unit",
  int: "must be a whole number",
  boolean: "must be true or false",
  array: "must be a list, also for one value",
  object: "must be an object, with keys and values",
};

/** It never quotes the value, which may be a secret. */
function wrongType(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === undefined ? "is required" : FORMS[issue.expected];
}

const standsFor = (issue: z.core.$ZodIssue) =>
  issue.code === "custom" ? (issue.params?.standsFor as string | undefined) : undefined;

/** A copy of `value` that has `item` at this path. */
function withItem(value: unknown, [step, ...rest]: PropertyKey[], item: unknown): unknown {
  if (step === undefined) return item;
  const copy = (Array.isArray(value) ? [...(value as unknown[])] : { ...(value as object) }) as Record<
    PropertyKey,
    unknown
  >;
  return Object.assign(copy, { [step]: withItem(copy[step], rest, item) });
}

const describeIssues = (key: string, issues: z.core.$ZodIssue[]) =>
  issues.slice(0, 20).map(({ path, message }) => `${pathOf(key, path)}: ${message.replace(/\.$/, "")}.`);

export interface ParsedInputs {
  inputs: Props;
  refusals: string[];
  /** The messages of `Objection`s. `inputs` holds what those texts stand for. */
  objections: string[];
  /** As `inputs`, but one that has an objection is unknown too. */
  accepted: Props;
}

/** Parses each known input on its own. One that is refused becomes unknown, so that the others can still be checked. */
export function parseInputs(schema: z.ZodObject, given: Props): ParsedInputs {
  const fields: Record<string, z.ZodType> = schema.shape;
  const refusals = Object.keys(given)
    .filter((key) => !Object.hasOwn(fields, key) && !key.startsWith("__") && given[key] != null)
    .map((key) => `There is no input "${key}". Use one of: ${Object.keys(fields).join(", ")}.`);
  const [inputs, standIns, objections]: [Props, Props, string[]] = [{}, {}, []];
  for (const [key, field] of Object.entries(fields)) {
    const value = withoutNulls(given[key]);
    const result = hasUnknown(value) ? { data: value, error: undefined } : field.safeParse(value, { error: wrongType });
    inputs[key] = result.error ? UNKNOWN : result.data;
    if (!result.error) continue;
    const { issues } = result.error;
    const asRead =
      issues.every(standsFor) &&
      field.safeParse(issues.reduce((whole, issue) => withItem(whole, issue.path, standsFor(issue)), value));
    if (asRead && asRead.success) {
      standIns[key] = asRead.data;
      objections.push(...describeIssues(key, issues));
    } else refusals.push(...(value === undefined ? [`${key} is required.`] : describeIssues(key, issues)));
  }
  const accepted = withoutUndefined(inputs);
  return { inputs: { ...accepted, ...standIns }, refusals, objections, accepted };
}

/** The paths at which a number was given and text was made of it. */
function numbersAsText(given: unknown, parsed: unknown): PropertyKey[][] {
  if (typeof given === "number") return typeof parsed === "string" && parsed !== UNKNOWN ? [[]] : [];
  if (typeof given !== "object" || given === null || typeof parsed !== "object") return [];
  return Object.entries(given).flatMap(([key, item]) =>
    numbersAsText(item, (parsed as Props)[key]).map((path) => [Array.isArray(given) ? Number(key) : key, ...path]),
  );
}

/** YAML reads 01067 as the number 567, and 1.10 as 1.1, before the provider sees it. */
export function unquotedNumberWarnings(schema: z.ZodObject, given: Props, parsed: Props): string[] {
  return Object.keys(parsed)
    .filter((key) => traitsAt(schema, key).verbatim)
    .flatMap((key) => numbersAsText(given[key], parsed[key]).map((path) => pathOf(key, path)))
    .slice(0, 20)
    .map(
      (path) => `${path} is a number where text is expected, so a leading zero changes its value. Put it in quotes.`,
    );
}

export function inputChanged(inputs: z.ZodObject, key: string, olds: Props, news: Props): boolean {
  const { neverDiffs, omissionCounts } = traitsAt(inputs, key);
  if (neverDiffs || (news[key] === undefined && !omissionCounts)) return false;
  return hasUnknown(news[key]) || !sameMeaning(inputs, key, olds, news);
}

/** The inputs that what was `found` does not meet. */
export const unmetInputs = (inputs: z.ZodObject, found: object, wanted: object): string[] =>
  Object.keys(inputs.shape).filter((key) => inputChanged(inputs, key, { ...found }, { ...wanted }));

export function wantedOf({ inputs: schema }: Declaration, inputs: Props, before: State = newState()): Wanted {
  const olds = outputsOf(before);
  const known = knownPart(inputs);
  const isKnown = (key: string) => inputs[key] === undefined || key in known;
  return {
    inputs: Object.freeze(known),
    partlyKnown: where(inputs, (key) => !(key in known)),
    before,
    olds,
    given: (key) => inputs[key] !== undefined,
    known: (...keys) => keys.every(isKnown),
    isEdited: () => before.id === "" || unmetInputs(schema, olds, inputs).length > 0,
    changed: (key) => isKnown(key) && inputChanged(schema, key, olds, inputs),
  };
}
