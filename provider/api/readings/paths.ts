// Key paths: following one into an answer, and listing those that an answer has.
import { foldKey, isObject } from "../../shared/json";

/** A value, and its path as the answer spells it. */
export interface Found {
  path: string;
  value: unknown;
}

const MOST_OUTLINED = 200;

export const below = (path: string, key: string): string => (path === "." ? key : `${path}.${key}`);
const eachOf = (path: string) => (path === "." ? "[]" : `${path}[]`);

export const stepsOf = (path: string): string[] =>
  (path.match(/\[\]|[^.[\]]+/g) ?? []).map((step) => (step === "[]" || step === "*" ? step : foldKey(step)));

function follow({ path, value }: Found, step: string): Found[] {
  // One item often comes without its list.
  if (step === "[]")
    return Array.isArray(value)
      ? value.map((item: unknown) => ({ path: eachOf(path), value: item }))
      : [{ path, value }];
  if (!isObject(value)) return [];
  return Object.keys(value)
    .filter((key) => step === "*" || foldKey(key) === step)
    .map((key) => ({ path: below(path, step === "*" ? step : key), value: value[key] }));
}

/** Keys match whatever their case and separators. */
export const valuesAt = (source: unknown, steps: string[]): Found[] =>
  steps.reduce((found, step) => found.flatMap((each) => follow(each, step)), [{ path: ".", value: source }]);

/** A map may be keyed by ids, addresses or host names, and those are values. */
const maskKey = (key: string) => (/^[a-z_][\w-]{0,63}$/i.test(key) && !/\d{3}/.test(key) ? key : "*");

/** Everything in an answer, outermost first, with paths that are safe to show. */
export function* everythingIn(value: unknown, path = "."): Generator<Found> {
  yield { path, value };
  if (Array.isArray(value)) for (const item of value) yield* everythingIn(item, eachOf(path));
  if (isObject(value)) for (const key of Object.keys(value)) yield* everythingIn(value[key], below(path, maskKey(key)));
}

/** The key paths of an answer, with their types if asked. It holds no values. */
export function outline(source: unknown, withTypes = false): string[] {
  const lines = new Set<string>();
  for (const { path, value } of everythingIn(source)) {
    if (path === "." || (typeof value === "object" && value !== null && Object.keys(value).length > 0)) continue;
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    if (lines.add(withTypes ? `${path}: ${type}` : path).size === MOST_OUTLINED) return [...lines, "and more"];
  }
  return [...lines];
}
