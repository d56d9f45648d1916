// What the world would notice if a zone were replaced by other records.
import { answeringName, nameAndParents } from "../records/names";
import { ADDRESS_TYPES, RecordSet, setKey, SetName } from "../records/record-set";
import { without } from "./edits";
import { LiveSet, Zone } from "./zone";

export interface Difference {
  set: LiveSet;
  /** The values that would no longer be served. */
  values: string[];
  /** Nothing takes their place, or fewer values do. */
  isLost: boolean;
}

/** A set without values is one whose values are not known yet. */
export function differences(served: Zone, sets: readonly RecordSet[]): Difference[] {
  const byKey = new Map(sets.map((set) => [setKey(set), set]));
  const existing = new Set(sets.flatMap(({ name }) => nameAndParents(name)));

  function standIn({ name, type }: SetName): RecordSet | undefined {
    const types =
      type === "CNAME"
        ? /(^|\.)_/.test(name)
          ? ["TXT"]
          : ADDRESS_TYPES
        : ADDRESS_TYPES.includes(type)
          ? ["CNAME", "ALIAS"]
          : [];
    return types.map((other) => byKey.get(setKey({ name, type: other }))).find(Boolean);
  }

  return served.sortedSets().flatMap((set): Difference[] => {
    const place = { name: answeringName(set.name, served.domain, (name) => existing.has(name)), type: set.type };
    const same = byKey.get(setKey(place));
    if (same?.values.length === 0) return [];
    const values = without(set.values, same?.values ?? []);
    // A wildcard that answers with something else is no stand-in for a name's own records.
    const isReplaced = same ? without(same.values, set.values).length >= values.length : standIn(place) !== undefined;
    return values.length > 0 ? [{ set, values, isLost: !isReplaced || place.name !== set.name }] : [];
  });
}
