import { z } from "zod";
import { isObject } from "../api/json";
import { Props } from "./field";
import { Proposal, Refusal } from "./lifecycle";
import { withoutUndefined } from "./state";
import { NOTICE_INPUT, UNKNOWN } from "./wire";

export function hasUnknown(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasUnknown);
  return isObject(value) ? Object.values(value).some(hasUnknown) : value === UNKNOWN;
}

export const knownPart = (props: Props): Props =>
  Object.fromEntries(Object.entries(props).filter(([, value]) => !hasUnknown(value)));

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value ?? undefined;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item == null ? [] : [[key, withoutNulls(item)]])),
  );
}

function refusalFor(key: string, issue: z.core.$ZodIssue): Refusal {
  const at = key + issue.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return new Refusal(key, `${at}: ${issue.message.replace(/\.$/, "")}.`);
}

/** Parses each known input on its own. Unknown inputs pass through as they are. */
export function parseInputs(schema: z.ZodObject, given: Props): { inputs: Props; refusals: Refusal[] } {
  const fields: Record<string, z.ZodType> = schema.shape;
  const refusals = Object.keys(given)
    .filter((key) => !Object.hasOwn(fields, key) && !key.startsWith("__") && key !== NOTICE_INPUT && given[key] != null)
    .map((key) => new Refusal(key, `There is no input "${key}". Use one of: ${Object.keys(fields).join(", ")}.`));
  const inputs: Props = {};
  for (const [key, field] of Object.entries(fields)) {
    const value = withoutNulls(given[key]);
    const result = hasUnknown(value) ? ({ success: true, data: value } as const) : field.safeParse(value);
    if (result.success) inputs[key] = result.data;
    else if (value === undefined) refusals.push(new Refusal(key, `${key} is required.`));
    else refusals.push(...result.error.issues.slice(0, 5).map((issue) => refusalFor(key, issue)));
  }
  return { inputs: withoutUndefined(inputs), refusals };
}

export function parseOrThrow(schema: z.ZodObject, given: Props): Props {
  const { inputs, refusals } = parseInputs(schema, given);
  if (refusals[0]) throw new Refusal(refusals[0].property, refusals.map(({ message }) => message).join(" "));
  return inputs;
}

export function proposalOf(inputs: Props): Proposal {
  const known = knownPart(inputs);
  return {
    inputs: known,
    given: (key) => inputs[key] !== undefined,
    known: (...keys) => keys.every((key) => inputs[key] === undefined || key in known),
  };
}
