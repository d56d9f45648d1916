// What making a whole zone as declared would change.
import { additions, changes, Edit, needsNewTtl, removal, removals, takeOver, without } from "./edits";
import { isHostsOwn, RecordSet, setKey, SetName } from "./record-set";
import { LiveSet, Zone } from "./zone";

const MASS_DELETE_SHARE = 0.3;
const MASS_DELETE_FROM = 10;

export interface ZoneIntent {
  sets: RecordSet[];
  /** Whether an undeclared set is somebody else's. */
  ignores: (set: SetName) => boolean;
  /** Whether one value is a certificate's validation record. */
  spares: (set: SetName, value: string) => boolean;
}

export function planZone(zone: Zone, { sets, ignores, spares }: ZoneIntent): Edit[] {
  const declared = new Set(sets.map(setKey));
  const undeclared = zone.sets.filter((set) => !declared.has(setKey(set)) && !isHostsOwn(set, zone.domain));
  return [...sets.map((set) => takeOver(zone, set)), ...undeclared.filter((set) => !ignores(set)).map(removal)]
    .map((edit) => ({ ...edit, absent: edit.absent.filter((value) => !spares(edit, value)) }))
    .filter((edit) => changes(zone, edit));
}

/** Why these edits cannot be made: each would put a CNAME beside a set that stays, or the other way round. */
export function clashes(zone: Zone, edits: Edit[]): string[] {
  const edited = new Map(edits.map((edit) => [setKey(edit), edit]));
  const stays = (set: LiveSet) => without(set.values, edited.get(setKey(set))?.absent ?? []).length > 0;
  return edits.flatMap((edit) => {
    const rival = edit.present.length > 0 && zone.clashingWith(edit).find(stays);
    return rival
      ? [
          `${setKey(edit)} cannot stand beside ${setKey(rival)}, which is ignored: a CNAME must stand alone. Remove one.`,
        ]
      : [];
  });
}

export const alters = (zone: Zone, edit: Edit): boolean => removals(zone, edit).length > 0 || needsNewTtl(zone, edit);

/** A value that is swapped for another does not count as removed. */
export function massDelete(zone: Zone, edits: Edit[]): { removed: number; size: number } | undefined {
  const size = zone.sets.reduce((sum, { rows }) => sum + rows.length, 0);
  const removed = edits.reduce(
    (sum, edit) => sum + Math.max(removals(zone, edit).length - additions(zone, edit).length, 0),
    0,
  );
  return size >= MASS_DELETE_FROM && removed > size * MASS_DELETE_SHARE ? { removed, size } : undefined;
}
