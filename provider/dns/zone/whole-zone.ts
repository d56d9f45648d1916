// What making a whole zone as declared would change.
import { attempt } from "../../shared/errors";
import { checkSet, isHostsOwn, RecordSet, RowTest, setKey, SetName } from "../records/record-set";
import { additions, Edit, othersValues, removal, removals, takeOver, valuesHold, without } from "./edits";
import { LiveSet, Zone } from "./zone";

const MASS_DELETE_SHARE = 0.3;
const MASS_DELETE_FROM = 10;

export interface ZoneIntent {
  sets: RecordSet[];
  /** Whether an undeclared set is somebody else's. */
  ignores: (set: SetName) => boolean;
  /** Whether one undeclared value stays. */
  spares: RowTest;
}

/** A TTL other than the declared one, among the declared values. The rows that are spared may have any. */
export function otherTtl(zone: Zone, set: RecordSet): number | undefined {
  if (set.ttl === undefined) return undefined;
  return zone.get(set)?.rows.find(({ ttl, meaning }) => ttl !== set.ttl && set.values.includes(meaning))?.ttl;
}

export function planZone(zone: Zone, { sets, ignores, spares }: ZoneIntent): Edit[] {
  const declared = new Set(sets.map(setKey));
  const undeclared = zone.sets.filter((set) => !declared.has(setKey(set)) && !isHostsOwn(set, zone.domain));
  return [...sets.map((set) => takeOver(zone, set)), ...undeclared.filter((set) => !ignores(set)).map(removal)]
    .map((edit) => ({ ...edit, absent: edit.absent.filter((value) => !spares(edit, value)) }))
    .filter((edit) => !valuesHold(zone, edit) || otherTtl(zone, { ...edit, values: edit.present }) !== undefined);
}

function clashWithinSet(zone: Zone, edit: Edit): string[] {
  const spared = othersValues(zone, edit);
  if (spared.length === 0 || additions(zone, edit).length === 0) return [];
  const result = attempt(() => checkSet({ ...edit, values: [...spared, ...edit.present] }, zone.domain));
  return result instanceof Error ? [`With the value that is ignored, ${result.message}`] : [];
}

/** Why these edits cannot be made: each would put a record beside one that stays, and that it cannot stand beside. */
export function clashes(zone: Zone, edits: Edit[]): string[] {
  const edited = new Map(edits.map((edit) => [setKey(edit), edit]));
  const stays = (set: LiveSet) => without(set.values, edited.get(setKey(set))?.absent ?? []).length > 0;
  return edits.flatMap((edit) => {
    const other = edit.present.length > 0 && zone.clashingWith(edit).find(stays);
    return other
      ? [
          `${setKey(edit)} cannot stand beside ${setKey(other)}, which is ignored: a CNAME must stand alone. To replace that record, take its pattern out of ignoreRecords. To keep it, do not declare ${setKey(edit)}.`,
        ]
      : edit.present.length > 0
        ? clashWithinSet(zone, edit)
        : [];
  });
}

function extentOf(zone: Zone, edits: Edit[]) {
  const extent = { removed: 0, swapped: 0 };
  for (const edit of edits) {
    const leaving = removals(zone, edit).length;
    const swapped = leaving && Math.min(leaving, additions(zone, edit).length);
    extent.swapped += swapped;
    extent.removed += leaving - swapped;
  }
  return extent;
}

const rowsIn = (sets: LiveSet[]) => sets.reduce((sum, { rows }) => sum + rows.length, 0);

/** A value that is swapped for another does not count as removed. */
export function massDelete(zone: Zone, edits: Edit[]): { removed: number; size: number } | undefined {
  const size = rowsIn(zone.sets);
  const { removed } = extentOf(zone, edits);
  return size >= MASS_DELETE_FROM && removed > size * MASS_DELETE_SHARE ? { removed, size } : undefined;
}

/** Warnings of the sweeping changes that are no mass delete. */
export function sweepingChanges(zone: Zone, edits: Edit[]): string[] {
  const size = rowsIn(zone.sets.filter((set) => !isHostsOwn(set, zone.domain)));
  const { removed, swapped } = extentOf(zone, edits);
  const isMost = (count: number) => count > 1 && count > size / 2;
  const empties = removed > 0 && removed === size && edits.every(({ present }) => present.length === 0);
  const said = [
    isMost(swapped) && `This repoints ${swapped} of the ${size} records of ${zone.domain}.`,
    size < MASS_DELETE_FROM && empties && `This empties the zone ${zone.domain}.`,
    size < MASS_DELETE_FROM &&
      !empties &&
      isMost(removed) &&
      `This removes ${removed} of the ${size} records of ${zone.domain}.`,
  ];
  return said.flatMap((text) => (text ? `${text} Check that this is meant.` : []));
}
