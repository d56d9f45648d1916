// From "these values must be there, and those must not" to requests. Nothing here talks to the API.
import { ZoneRow } from "../api/types";
import { DEFAULT_TTL, RecordSet, setKey, SetName } from "./record-set";
import { Zone } from "./zone";

/** A change to one set. Values that it does not name are somebody else's and stay. */
export interface Edit extends SetName {
  present: string[];
  absent: string[];
  /** Omitted: the set keeps its TTL, and a new set gets the default. */
  ttl?: number;
}

export const without = (values: string[], others: string[]): string[] => {
  const excluded = new Set(others);
  return values.filter((value) => !excluded.has(value));
};

export const removal = ({ name, type, values }: RecordSet): Edit => ({ name, type, present: [], absent: values });

/** The edit that makes a whole set what is declared. */
export function takeOver(zone: Zone, { name, type, values, ttl }: RecordSet): Edit {
  return { name, type, present: values, absent: without(zone.valuesOf({ name, type }), values), ttl };
}

export const additions = (zone: Zone, edit: Edit): string[] => without(edit.present, zone.valuesOf(edit));

export function removals(zone: Zone, edit: Edit): ZoneRow[] {
  const absent = new Set(edit.absent);
  return (zone.get(edit)?.rows ?? []).filter(({ meaning }) => absent.has(meaning));
}

export const needsNewTtl = (zone: Zone, edit: Edit): boolean =>
  edit.ttl !== undefined && edit.present.length > 0 && (zone.get(edit)?.rows ?? []).some(({ ttl }) => ttl !== edit.ttl);

export const valuesHold = (zone: Zone, edit: Edit): boolean =>
  additions(zone, edit).length === 0 && removals(zone, edit).length === 0;

export const changes = (zone: Zone, edit: Edit): boolean => !valuesHold(zone, edit) || needsNewTtl(zone, edit);

function newRow(zone: Zone, edit: Edit, value: string): ZoneRow {
  return { name: `${edit.name}.`, type: edit.type, value, ttl: edit.ttl ?? zone.get(edit)?.ttl ?? DEFAULT_TTL };
}

/** The rows that the set ends with. Rows that stay keep the API's spelling. */
function editedRows(zone: Zone, edit: Edit): ZoneRow[] {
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
export function editedZone(zone: Zone, edits: Edit[]): ZoneRow[] {
  const edited = new Set(edits.map(setKey));
  const untouched = zone.sets.filter((set) => !edited.has(setKey(set))).flatMap(({ rows }) => rows);
  return [
    ...untouched.map(({ name, type, value, ttl }) => ({ name, type, value, ttl })),
    ...edits.flatMap((edit) => editedRows(zone, edit)),
  ];
}

/** The next request for an edit, and the part of the edit that it brings about. */
export type Step =
  | { method: "DELETE"; rows: ZoneRow[]; effect: Edit }
  | { method: "PATCH"; row: ZoneRow; effect: Edit }
  | { method: "PUT"; effect: Edit };

/** For an edit that changes the zone. New values come before old ones go, so that the name never stops resolving. */
export function nextStep(zone: Zone, edit: Edit): Step {
  const leaving = removals(zone, edit);
  if (leaving.length > 0 && additions(zone, edit).length === 0)
    return { method: "DELETE", rows: leaving, effect: { ...edit, ttl: undefined } };
  const [row, ...more] = editedRows(zone, edit);
  // What PATCH does to a set's other values is unknown, so it is used only when they must all go anyway.
  return row && more.length === 0
    ? { method: "PATCH", row, effect: { ...edit, absent: [] } }
    : { method: "PUT", effect: edit };
}

/** A first record for a zone that reads as empty. Only a read that shows it can be the base of a PUT. */
export function seedStep(zone: Zone, edit: Edit): Step {
  return nextStep(zone, { ...edit, present: edit.present.slice(0, 1) });
}

export function mergeEdits(earlier: Edit | undefined, later: Edit): Edit {
  if (!earlier) return later;
  return {
    ...later,
    present: [...new Set([...without(earlier.present, later.absent), ...later.present])],
    absent: [...new Set([...without(earlier.absent, later.present), ...later.absent])],
    ttl: later.ttl ?? earlier.ttl,
  };
}
