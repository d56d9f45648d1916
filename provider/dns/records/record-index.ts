// The records that inputs hold, keyed by set and value, so that a diff of them shows only what changes.
import { UNKNOWN } from "../../framework/format/wire";
import { Props, RecordDisplay, RecordIndex } from "../../framework/resource/field";
import { hasUnknown, knownPart, parseInputs } from "../../framework/resource/inputs";
import { RecordSetInput } from "../fields";
import { fullName, relativeName } from "./names";
import { asIndexKey } from "./record-objects";
import { RecordSet } from "./record-set";
import { describeIndexes } from "./set-changes";
import { txtText } from "./text-values";
import { declaredMeaning, endsInHost } from "./values";

/** Without a domain, as in a template, names and values stay relative. */
export function indexOf(sets: Partial<RecordSet>[], domain = ""): RecordIndex | undefined {
  const rowsBySet = new Map<string, [value: string, ttl: number | true][]>();
  const unknown: string[] = [];
  for (const { name, type, values, ttl } of sets) {
    if (name === undefined || type === undefined) return undefined;
    const key = `${asIndexKey(domain ? relativeName(fullName(name, domain), domain) : name.toLowerCase() || "@")} ${type}`;
    const rows = rowsBySet.get(key) ?? [];
    for (const value of values ?? []) rows.push([asIndexKey(declaredMeaning(type, value, domain)), ttl ?? true]);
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

/** The forms in which a message may quote these values. The zone's own name is none, as every message holds that. */
export function spellingsOfSet(domain: string | undefined, { type, values }: Omit<RecordSet, "name">): string[] {
  if (!endsInHost(type)) return values.flatMap((value) => [value, txtText(value)]);
  const hosts = values.map((value) => value.slice(value.lastIndexOf(" ") + 1).replace(/\.$/, ""));
  return hosts.filter((host) => host !== domain);
}

const spellingsIn = (index: RecordIndex, domain: string | undefined): string[] =>
  Object.entries(index).flatMap(([label, values]) => {
    const type = label.slice(label.lastIndexOf(" ") + 1);
    return typeof values === "object" ? spellingsOfSet(domain, { type, values: Object.keys(values) }) : [];
  });

/** How the framework shows a resource's records, given how to `index` its inputs. */
export function recordDisplay(index: RecordDisplay["index"]): RecordDisplay {
  const domainOf = ({ domain }: Props) => domain as string | undefined;
  return {
    index,
    describeChanges(olds, news) {
      const [before, after] = [index(olds), index(news)];
      return before && after && describeIndexes(domainOf(news), before, after);
    },
    spellings: (inputs) => spellingsIn(index(inputs) ?? {}, domainOf(inputs)),
  };
}
