// Tools for responses that the API's documentation does not describe.
import { UnrecognisedResponse } from "./errors";

export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const foldKey = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The value of the first of `names` that is there, whatever its case and separators. */
export function pick(source: unknown, ...names: string[]): unknown {
  if (!isObject(source)) return undefined;
  const values = new Map(Object.entries(source).map(([key, value]) => [foldKey(key), value]));
  return names.map((name) => values.get(foldKey(name))).find((value) => value !== undefined && value !== null);
}

/** Lifts the contents of wrapper objects to the top, where outer keys win. */
export function unwrap(source: unknown, wrappers: string[]): Json {
  if (!isObject(source)) return {};
  const inner = wrappers.map((name) => unwrap(pick(source, name), wrappers));
  return [...inner.reverse(), source].reduce((all, part) => ({ ...all, ...part }), {});
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export const pickText = (source: unknown, ...names: string[]): string | undefined =>
  names.map((name) => asText(pick(source, name))).find((text) => text !== undefined);

export function asNumber(value: unknown): number | undefined {
  const number = Number(
    asText(value)
      ?.replace(/^€\s*/, "")
      .replace(/,(\d{1,2})$/, ".$1"),
  );
  return Number.isFinite(number) ? number : undefined;
}

export function asFlag(value: unknown): boolean | undefined {
  if (/^(true|1|yes|ja)$/i.test(String(value))) return true;
  return /^(false|0|no|nee)$/i.test(String(value)) ? false : undefined;
}

/** Every scalar under `value`, with the nearest key above it. */
export function leaves(value: unknown, key = ""): { key: string; text: string }[] {
  if (Array.isArray(value)) return value.flatMap((item) => leaves(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([inner, item]) => leaves(item, foldKey(inner)));
  const text = asText(value);
  return text === undefined ? [] : [{ key, text }];
}

/** A map may be keyed by ids, addresses or host names, and those are values. */
const maskKey = (key: string) => (/^[a-z_][\w-]*$/i.test(key) && !/\d{3}/.test(key) ? key : "*");

/** The key paths of a response, with their types if asked. It holds no values. */
export function outline(value: unknown, withTypes = false, at = ""): string[] {
  let inner: string[] = [];
  if (Array.isArray(value)) inner = value.flatMap((item) => outline(item, withTypes, `${at}[]`));
  if (isObject(value))
    inner = Object.entries(value).flatMap(([key, item]) =>
      outline(item, withTypes, `${at}${at && "."}${maskKey(key)}`),
    );
  if (inner.length > 0 || at === "") return [...new Set(inner)];
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return [withTypes ? `${at}: ${type}` : at];
}

export function need<T>(value: T | undefined, what: string, source: unknown): T {
  if (value === undefined) throw new UnrecognisedResponse(what, outline(source));
  return value;
}

const PAGING_KEYS = new Set(["pagination", "paging", "meta"]);

function rowsOf(data: unknown, wrappers: string[]): unknown[] | undefined {
  if (Array.isArray(data)) return data as unknown[];
  if (!isObject(data)) return undefined;
  const named = pick(data, ...wrappers, "items", "results", "rows", "list");
  if (named !== undefined) return isObject(named) && Object.keys(named).length === 0 ? [] : rowsOf(named, wrappers);
  const contents = Object.entries(data).filter(
    ([key, value]) => typeof value === "object" && value !== null && !PAGING_KEYS.has(key),
  );
  if (contents.length > 0 && contents.every(([key]) => /^\d+$/.test(key)))
    return contents.map(([id, row]) => ({ id, ...(row as Json) }));
  // Under an unknown name, only the sole content of the answer can be taken for the list.
  return contents.length === 1 ? rowsOf(contents[0]?.[1], wrappers) : undefined;
}

export function findRows(data: unknown, what: string, wrappers: string[]): unknown[] {
  return need(rowsOf(data, wrappers), `the list of ${what}`, data);
}
