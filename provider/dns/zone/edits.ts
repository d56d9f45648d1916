// A change to a zone, as "these values must be there, and those must not".
import { ZoneRow } from "../../api/types";
import { DEFAULT_TTL, RecordSet, setKey, SetName } from "../records/record-set";
import { apiValue } from "../records/values";
import { LiveRow, Zone } from "./zone";

/** A change to one set. Values that it does not name are somebody else's and stay. */
export interface Edit extends SetName {
  present: readonly string[];
  absent: readonly string[];
  /** Omitted: the set keeps its TTL, and a new set gets the default. */
  ttl?: number;
}

export const without = (values: readonly string[], others: readonly string[]): string[] => {
  const excluded = new Set(others);
  return values.filter((value) => !excluded.has(value));
};

export const removal = ({ name, type, values }: RecordSet): Edit => ({ name, type, present: [], absent: values });

/** The edit that makes a whole set what is declared. */
export function takeOver(zone: Zone, { name, type, values, ttl }: RecordSet): Edit {
  return { name, type, present: values, absent: without(zone.valuesOf({ name, type }), values), ttl };
}

/** Stands in for the edit of a set that gets `count` values which are not known yet. */
export function withUnknownValues(zone: Zone, set: SetName, count: number): Edit {
  const values = Array.from({ length: count }, (_, n) => `(value ${n + 1})`);
  return takeOver(zone, { name: set.name, type: set.type, values });
}

export const additions = (zone: Zone, edit: Edit): string[] => without(edit.present, zone.valuesOf(edit));

/** The values of the set that the edit does not name. */
export const othersValues = (zone: Zone, edit: Edit): string[] =>
  without(zone.valuesOf(edit), [...edit.present, ...edit.absent]);

export function removals(zone: Zone, edit: Edit): LiveRow[] {
  const absent = new Set(edit.absent);
  return (zone.get(edit)?.rows ?? []).filter(({ meaning }) => absent.has(meaning));
}

export const needsNewTtl = (zone: Zone, edit: Edit): boolean =>
  edit.ttl !== undefined && edit.present.length > 0 && (zone.get(edit)?.rows ?? []).some(({ ttl }) => ttl !== edit.ttl);

/** The rows that go, and those that stay with another TTL. */
export function overwritten(zone: Zone, edit: Edit): LiveRow[] {
  const absent = new Set(edit.absent);
  const newTtl = edit.present.length > 0 ? edit.ttl : undefined;
  return (zone.get(edit)?.rows ?? []).filter(({ meaning, ttl }) => absent.has(meaning) || ttl !== (newTtl ?? ttl));
}

export const valuesHold = (zone: Zone, edit: Edit): boolean =>
  additions(zone, edit).length === 0 && removals(zone, edit).length === 0;

export const changes = (zone: Zone, edit: Edit): boolean => !valuesHold(zone, edit) || needsNewTtl(zone, edit);

function newRow(zone: Zone, edit: Edit, value: string): ZoneRow {
  return {
    name: `${edit.name}.`,
    type: edit.type,
    value: apiValue(edit.type, value),
    ttl: edit.ttl ?? zone.get(edit)?.ttl ?? DEFAULT_TTL,
  };
}

/** The rows that the set ends with. Rows that stay keep the API's spelling. */
export function editedRows(zone: Zone, edit: Edit): ZoneRow[] {
  const absent = new Set(edit.absent);
  const kept = new Map(
    (zone.get(edit)?.rows ?? []).filter(({ meaning }) => !absent.has(meaning)).map((row) => [row.meaning, row]),
  );
  return [
    ...[...kept.values()].map(({ name, type, value, ttl }) => ({ name, type, value, ttl: edit.ttl ?? ttl })),
    ...additions(zone, edit).map((value) => newRow(zone, edit, value)),
  ];
}

/** The body of a PUT: the edits applied, and every other row as it is. */
export function editedZone(zone: Zone, edits: readonly Edit[]): ZoneRow[] {
  const edited = new Set(edits.map(setKey));
  const untouched = zone.sets.filter((set) => !edited.has(setKey(set))).flatMap(({ rows }) => rows);
  return [
    ...untouched.map(({ name, type, value, ttl }) => ({ name, type, value, ttl })),
    ...edits.flatMap((edit) => editedRows(zone, edit)),
  ];
}

export function mergeEdits(earlier: Edit | undefined, later: Edit): Edit {
  const { present = [], absent = [] } = earlier ? apartFrom(earlier, later) : {};
  return {
    name: later.name,
    type: later.type,
    present: [...new Set([...present, ...later.present])],
    absent: [...new Set([...absent, ...later.absent])],
    ttl: later.ttl ?? earlier?.ttl,
  };
}

/**
 * If we added A and B, and a later write in doubt removes B, a read need only show A. This gives that part of an edit.
 */
export function apartFrom(edit: Edit, later: Edit | undefined): Edit {
  if (!later) return edit;
  return {
    ...edit,
    present: without(edit.present, later.absent),
    absent: without(edit.absent, later.present),
    ttl: undefined,
  };
}

/** The part of an edit that a read shows, with the TTL that the API has stored. */
export function asShownBy(zone: Zone, edit: Edit): Edit {
  const set = zone.get(edit);
  const live = zone.valuesOf(edit);
  const ttl = edit.ttl !== undefined && set?.rows.every((row) => row.ttl === set.ttl) ? set.ttl : undefined;
  return { ...edit, present: without(edit.present, additions(zone, edit)), absent: without(edit.absent, live), ttl };
}
