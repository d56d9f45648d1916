// What making a whole zone as declared would change.
import { MijnHostError } from "../api/errors";
import { additions, changes, Edit, needsNewTtl, removal, removals, takeOver, without } from "./edits";
import { excerpt } from "./names";
import { isHostsOwn, RecordSet, setKey, SetName } from "./record-set";
import { LiveSet, Zone } from "./zone";

const ROWS_NAMED = 100;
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

/** Refuses edits that would put a CNAME beside a set that stays, or the other way round. */
export function refuseClashes(zone: Zone, edits: Edit[]): void {
  const edited = new Map(edits.map((edit) => [setKey(edit), edit]));
  const stays = (set: LiveSet) => without(set.values, edited.get(setKey(set))?.absent ?? []).length > 0;
  for (const edit of edits.filter(({ present }) => present.length > 0)) {
    const rival = zone.clashingWith(edit).find(stays);
    if (rival)
      throw new MijnHostError(
        `${setKey(edit)} cannot stand beside ${setKey(rival)}, which is ignored: a CNAME must stand alone. Remove one.`,
      );
  }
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

function describeEdit(zone: Zone, edit: Edit): string {
  const leaving = removals(zone, edit)
    .map(({ value }) => excerpt(value))
    .join(", ");
  if (!zone.get(edit)) return `add ${setKey(edit)}`;
  if (edit.present.length === 0) return `remove ${setKey(edit)} ${leaving}`;
  const details = [
    leaving && `drops ${leaving}`,
    additions(zone, edit).length > 0 && "gains a value",
    needsNewTtl(zone, edit) && `TTL ${zone.get(edit)?.ttl} to ${edit.ttl}`,
  ];
  return `change ${setKey(edit)} (${details.filter(Boolean).join(", ")})`;
}

/** Names what goes first. New values are not printed, as the program may hold them as secrets. */
export function describeEdits(zone: Zone, edits: Edit[]): string {
  const risky = edits.filter((edit) => alters(zone, edit));
  const harmless = edits.filter((edit) => !alters(zone, edit));
  const named = [...risky.slice(0, ROWS_NAMED), ...harmless.slice(0, 10)].map((edit) => describeEdit(zone, edit));
  if (risky.length > ROWS_NAMED) named.push(`change or remove ${risky.length - ROWS_NAMED} more sets`);
  if (harmless.length > 10) named.push(`add to ${harmless.length - 10} more sets`);
  return named.join("; ");
}
