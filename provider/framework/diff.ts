import { z } from "zod";
import { isObject } from "../api/json";
import { Props, traitsAt } from "./field";
import { hasUnknown, knownPart } from "./inputs";
import { Context, Resource } from "./lifecycle";
import { inputKeys, loadState } from "./state";

export interface Difference {
  changed: string[];
  replaces: string[];
  /** There is work to do that no input shows. */
  outstanding: boolean;
  /** That work is an earlier create or update, so any output may still change. */
  unfinished: boolean;
}

const fingerprint = (value: unknown) =>
  JSON.stringify(value, (_, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

/** Whether one input means the same in two sets of values. */
export function sameMeaning(inputs: z.ZodObject, key: string, a: Props, b: Props): boolean {
  if (fingerprint(a[key]) === fingerprint(b[key])) return true;
  const { meaning } = traitsAt(inputs, key);
  if (!meaning || a[key] === undefined || b[key] === undefined) return false;
  try {
    return fingerprint(meaning(a[key], a)) === fingerprint(meaning(b[key], b));
  } catch {
    // What a refresh found may be something that no program could declare.
    return false;
  }
}

export function inputChanged(inputs: z.ZodObject, key: string, olds: Props, news: Props): boolean {
  const { neverDiffs, omissionCounts } = traitsAt(inputs, key);
  if (neverDiffs || (news[key] === undefined && !omissionCounts)) return false;
  return hasUnknown(news[key]) || !sameMeaning(inputs, key, olds, news);
}

/** The inputs that what was `found` does not meet. */
export const unmetInputs = (inputs: z.ZodObject, found: object, wanted: object): string[] =>
  Object.keys(inputs.shape).filter((key) => inputChanged(inputs, key, { ...found }, { ...wanted }));

/** It never throws, as a refresh calls it too. What is wrong is reported by the update that it then asks for. */
export function diff(resource: Resource, context: Context, id: string, outputs: Props, news: Props): Difference {
  try {
    const state = loadState(resource, id, outputs);
    const known = knownPart(news);
    const changed = inputKeys(resource).filter(
      (key) =>
        inputChanged(resource.inputs, key, state.values, news) &&
        !(key in known && resource.equivalent?.(key, known, state)),
    );
    return {
      changed,
      // A dynamic resource's outputs are all unknown while it updates, which must not read as replacing its dependants.
      replaces: changed.filter((key) => key in known && traitsAt(resource.inputs, key).replaces),
      outstanding: (resource.outstanding?.(context, known, state) ?? false) || state.unfinished === true,
      unfinished: state.unfinished === true,
    };
  } catch {
    return { changed: [], replaces: [], outstanding: true, unfinished: true };
  }
}
