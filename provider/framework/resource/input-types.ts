// Input types that take values as people type them.
import * as z from "zod";
import { attempt, MijnHostError, Objection } from "../../shared/errors";
import { asFlag, asNumber } from "../../shared/json";
import { field } from "./field";

function asString(value: unknown, context: z.core.$RefinementCtx): unknown {
  if (typeof value !== "number") return value;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
    context.addIssue({ code: "custom", message: "is a number too long to keep all its digits. Put it in quotes" });
  return String(value);
}

const numeric = (value: unknown) => (typeof value === "string" ? (asNumber(value) ?? value) : value);

export const textUpTo = (length: number) =>
  z.preprocess(asString, z.string().trim().max(length, `is longer than the limit of ${length} characters`));
export const maybeEmpty = textUpTo(1000);
export const text = maybeEmpty.refine((value) => value !== "", "must not be empty");
export const bool = z.preprocess(
  (value) => (typeof value === "string" ? (asFlag(value.trim()) ?? value) : value),
  z.boolean(),
);
export const int = (min: number, max = 2 ** 31 - 1) => z.preprocess(numeric, z.int().min(min).max(max));
export const euros = z.preprocess(numeric, z.number().min(0));
export const id = text.refine((value) => /^\d{1,15}$/.test(value), "must be an id, in digits");
export const email = text.refine((value) => /^[^\s@]+@[^\s@.]+\.[^\s@]+$/.test(value), "must be an email address");
export const country = text
  .transform((value) => value.toUpperCase())
  .refine((value) => /^[A-Z]{2}$/.test(value), "must be a two-letter country code, such as NL");

export const oneOf = <const T extends readonly [string, ...string[]]>(...values: T) =>
  z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));

/** Text that `parse` tidies, or refuses by throwing. */
export const parsed = (parse: (value: string) => string, base: z.ZodType<string> = text) =>
  base.transform((value, context) => {
    const result = attempt(() => parse(value));
    if (typeof result === "string") return result;
    const params = result instanceof Objection ? { standsFor: result.standsFor } : undefined;
    context.addIssue({ code: "custom", message: result.message, params });
    return z.NEVER;
  });

export const lowerCase = (value: string): string => value.toLowerCase();

/** A `meaning` for lists whose order and repeats say nothing. */
export const asSet = (values: unknown[]): string[] => [...new Set(values.map((value) => JSON.stringify(value)))].sort();

export const adopt = (what: string) =>
  field(
    bool.optional(),
    `If true, creating the resource may take over ${what}. Afterwards the resource behaves as if it had created the object, also when it is deleted.`,
    { neverDiffs: true },
  );

/** The id of an import or `get`, for objects that the API numbers. */
export function digits(id: string): string {
  if (!/^\d+$/.test(id)) throw new MijnHostError(`"${id}" is not an id. Give the digits that the control panel shows.`);
  return id;
}
