// The records that inputs hold, keyed by set and value, so that a diff of them shows only what changes.
import { SIGNATURE_KEY } from "../../framework/engine/secrets";
import { printableLine } from "../../framework/format/printable";
import { UNKNOWN } from "../../framework/format/wire";
import { Props, RecordIndex } from "../../framework/resource/field";
import { hasUnknown, knownPart, parseInputs } from "../../framework/resource/inputs";
import { RecordSetInput } from "../fields";
import { fullName, relativeName } from "./names";
import { RecordSet } from "./record-set";
import { declaredMeaning } from "./values";

/** The engine cannot read back a path whose key ends in a backslash, and takes one key for the mark of a secret. */
const asKey = (text: string) => printableLine(text) + (text.endsWith("\\") || text === SIGNATURE_KEY ? " " : "");

/** Without a domain, as in a template, names and values stay relative. */
export function indexOf(sets: Partial<RecordSet>[], domain = ""): RecordIndex | undefined {
  const rowsBySet = new Map<string, [value: string, ttl: number | true][]>();
  const unknown: string[] = [];
  for (const { name, type, values, ttl } of sets) {
    if (name === undefined || type === undefined) return undefined;
    const key = `${asKey(domain ? relativeName(fullName(name, domain), domain) : name.toLowerCase() || "@")} ${type}`;
    const rows = rowsBySet.get(key) ?? [];
    for (const value of values ?? []) rows.push([asKey(declaredMeaning(type, value, domain)), ttl ?? true]);
    rowsBySet.set(key, rows);
    if (!values) unknown.push(key);
  }
  const known = [...rowsBySet].map(([key, rows]) => [key, Object.fromEntries(rows)] as const);
  return { ...Object.fromEntries(known), ...Object.fromEntries(unknown.map((key) => [key, UNKNOWN])) };
}

/** Sets of a list that is known only in part. One whose values or TTL are not known yet has no `values`. */
export function partlyKnownSets(records: unknown): Partial<RecordSet>[] | undefined {
  if (!Array.isArray(records)) return undefined;
  return records.map((set: unknown) => {
    if (typeof set !== "object" || !set) return {};
    const { inputs } = parseInputs(RecordSetInput, set as Props);
    return hasUnknown(inputs) ? { ...knownPart(inputs), values: undefined } : inputs;
  });
}

export const setsIn = (records: unknown) =>
  hasUnknown(records) ? partlyKnownSets(records) : (records as RecordSet[] | undefined);

export function indexRecord(inputs: Props): RecordIndex | undefined {
  const { domain, name, type, values } = knownPart(inputs) as Partial<RecordSet> & { domain?: string };
  return domain === undefined ? undefined : indexOf([{ name, type, values }], domain);
}
