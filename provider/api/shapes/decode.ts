// Described responses are declared as zod shapes in camelCase. `types.ts` and the data sources follow from them.
import * as z from "zod";
import { asFlag, asNumber, isObject, Json } from "../../shared/json";
import { UnrecognisedResponse } from "../errors";
import { outline } from "../readings/paths";

export const text = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());
export const amount = z.preprocess(asNumber, z.number());
export const count = z.preprocess(asNumber, z.int());
export const flag = z.preprocess(asFlag, z.boolean());
export const list = <T extends z.ZodType>(item: T) => z.array(item).default([]);

/** A named object type, as it appears in the SDK and in `schema.json`. */
export const shape = <T extends z.ZodRawShape>(title: string, description: string, fields: T) =>
  z.object(fields).meta({ title, description });

function renameKeys(value: unknown, rename: (key: string) => string, keepNull: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, rename, keepNull));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => keepNull || item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [rename(key), renameKeys(item, rename, keepNull)]));
}

const camel = (key: string) => key.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const toSnakeCase = (value: object): Json => renameKeys(value, snake, true) as Json;

/** Reads a described response. `derived` holds the fields whose name or form differs from the API's. */
export function decode<T extends z.ZodType>(schema: T, data: unknown, derived?: Json): z.output<T> {
  const renamed = renameKeys(data, camel, false);
  const result = schema.safeParse(derived && isObject(renamed) ? { ...renamed, ...derived } : renamed);
  if (result.success) return result.data;
  const missing = result.error.issues[0]?.path.map((key) => snake(String(key))).join(".");
  throw new UnrecognisedResponse(missing ? `a valid "${missing}"` : "the expected object", outline(data));
}

export const notShown = z
  .array(z.string())
  .optional()
  .describe("The fields that the API left out, if any. They are empty or false here, whatever their true value.");

/** Of these fields, each with what the response has for it, those that it lacks. Undefined when it has them all. */
export function lacking(fields: Record<string, unknown>): string[] | undefined {
  const names = Object.keys(fields).filter((name) => fields[name] === undefined);
  return names.length > 0 ? names : undefined;
}

/** Dates come as YYYY-MM-DD or DD-MM-YYYY, with or without a time. */
export const date = text.transform((value) => value.replace(/^(\d\d)-(\d\d)-(\d{4})/, "$3-$2-$1").slice(0, 10));
