// Of the rows that an update would remove and that are not ours, some are drift and the others were added by someone.
//
// The program declares the TXT value "v=spf1 mx -all". If the set now holds "v=spf1 a -all" instead, that has taken its
// place, and is mended. If it holds "site-verification=1" beside or instead of it, someone has added that.
import { ADDRESS_TYPES, clash, RowTest, SetName } from "../records/record-set";
import { txtText } from "../records/text-values";
import { rowKey } from "../records/validation-rows";
import { additions, Edit, removals, without } from "./edits";
import { Zone } from "./zone";

/** The values that our last finished write left in this set, and that we have not set out to remove since. */
export type ExpectedValues = (set: SetName) => readonly string[];

/** What a TXT value is for, if its start says so: `v=spf1`, or `site-verification=`. */
const purposeOf = (type: string, value: string) =>
  type === "TXT" ? /^(v=\w+|[\w.-]+=(?=[^=]))/.exec(txtText(value).toLowerCase())?.[0] : undefined;

/** If more values have come than gone, there is no telling which of them was added. Then none counts as drift. */
function replacementsIn(type: string, strangers: string[], missing: string[]): string[] {
  const purposes = new Set(strangers.map((value) => purposeOf(type, value)));
  return [...purposes].flatMap((purpose) => {
    const isAlike = (value: string) => purposeOf(type, value) === purpose;
    const come = strangers.filter(isAlike);
    return come.length <= missing.filter(isAlike).length ? come : [];
  });
}

/** A CNAME stands alone, so it can only have come in the place of our records. An address can have come in its place. */
const standsIn = (theirs: SetName, ours: SetName) =>
  clash(theirs, ours) && (theirs.type === "CNAME" || ADDRESS_TYPES.includes(theirs.type));

/** The rows that these edits remove and that are not ours. */
export const foreignRemovals = (zone: Zone, edits: Edit[], isOurs: RowTest): Zone =>
  new Zone(
    zone.domain,
    edits.flatMap((edit) => removals(zone, edit).filter(({ meaning }) => !isOurs(edit, meaning))),
  );

/** Those of them that stand where a value of ours has gone, and that make way for a value of ours again. */
export function driftedRows(zone: Zone, edits: Edit[], foreign: Zone, expectedAt: ExpectedValues): string[] {
  const missingFrom = (set: SetName) => without(expectedAt(set), zone.valuesOf(set));
  const names = new Set(foreign.sets.map(({ name }) => name));
  const refilled = edits.filter(
    (edit) => names.has(edit.name) && additions(zone, edit).length > 0 && missingFrom(edit).length > 0,
  );
  const refilledAt = new Map<string, Edit[]>();
  for (const edit of refilled) refilledAt.set(edit.name, [...(refilledAt.get(edit.name) ?? []), edit]);
  return foreign.sets.flatMap((set) => {
    const ours = refilledAt.get(set.name) ?? [];
    if (ours.some((edit) => standsIn(set, edit))) return set.values.map((value) => rowKey(set, value));
    const edit = ours.find(({ type }) => type === set.type);
    if (!edit) return [];
    const drifted = replacementsIn(set.type, set.values, missingFrom(edit));
    return drifted.length <= additions(zone, edit).length ? drifted.map((value) => rowKey(set, value)) : [];
  });
}
