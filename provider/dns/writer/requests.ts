// Which requests bring edits about. Nothing here talks to the API.
import { ZoneRow } from "../../api/types";
import { clash, setKey } from "../records/record-set";
import { apiValue } from "../records/values";
import {
  additions,
  changes,
  Edit,
  editedRows,
  editedZone,
  needsNewTtl,
  removals,
  valuesHold,
  without,
} from "../zone/edits";
import { Zone } from "../zone/zone";

/** A larger change to a whole zone goes in one PUT. */
export const MOST_SINGLE_REQUESTS = 100;

export interface Request {
  method: "PATCH" | "DELETE";
  row: ZoneRow;
  /** The part of its edit that it brings about. */
  effect: Edit;
}

const deletion = ({ name, type }: Edit, row: ZoneRow, value: string): Request => ({
  method: "DELETE",
  row,
  effect: { name, type, present: [], absent: [value] },
});

/** For an edit that changes the zone. New values come before old ones go, so that the name never stops resolving. */
function requestsFor(zone: Zone, edit: Edit): Request[] | "PUT" {
  const leaving = removals(zone, edit);
  if (leaving.length > 0 && additions(zone, edit).length === 0)
    return leaving.map((row) => deletion(edit, row, row.meaning));
  const [row, ...more] = editedRows(zone, edit);
  // What PATCH does to a set's other values is unknown, so it is used only when they must all go anyway.
  return row && more.length === 0 ? [{ method: "PATCH", row, effect: { ...edit, absent: [] } }] : "PUT";
}

/** The edits that empty a set to make way for a type that cannot stand beside it. */
export function displacing(edits: Edit[]): Edit[] {
  const arriving = new Map(edits.filter(({ present }) => present.length > 0).map((edit) => [edit.name, edit]));
  return edits.filter((edit) => edit.present.length === 0 && clash(edit, arriving.get(edit.name) ?? edit));
}

/** The API refuses a PUT of nothing, so emptying a zone always takes single requests. */
const isTooMany = (zone: Zone, edits: Edit[], requests: number, bulk: boolean) =>
  bulk && requests > MOST_SINGLE_REQUESTS && editedZone(zone, edits).length > 0;

/** For a preview: the set that only a PUT can write, or `many` if there would be too many requests. */
export function whyPut(zone: Zone, edits: Edit[], bulk: boolean): Edit | "many" | undefined {
  const due = edits.filter((edit) => changes(zone, edit));
  const each = due.map((edit) => requestsFor(zone, edit));
  return due[each.indexOf("PUT")] ?? (isTooMany(zone, due, each.flat().length, bulk) ? "many" : undefined);
}

/** The next requests, in order. */
export function planRequests(zone: Zone, edits: Edit[], bulk = false): Request[] | "PUT" {
  const each = edits.map((edit) => requestsFor(zone, edit));
  const requests = each.flatMap((some) => (some === "PUT" ? [] : some));
  if (each.includes("PUT") || isTooMany(zone, edits, requests.length, bulk)) {
    // An empty read may be false, so a first record is written, and only a read that shows it is the base of a PUT.
    const [first] = edits;
    return zone.isEmpty && first ? requestsFor(zone, { ...first, present: first.present.slice(0, 1) }) : "PUT";
  }
  const inTheWay = new Set(displacing(edits).map(setKey));
  const rank = ({ method, effect }: Request) => (inTheWay.has(setKey(effect)) ? 0 : method === "PATCH" ? 1 : 2);
  return requests.sort((a, b) => rank(a) - rank(b));
}

/**
 * After a change from A to B and a quick revert, a stale read still shows A, and so looks right. These writes are therefore
 * sent whatever the reads show, until the API has accepted them.
 */
export interface RequiredWrites {
  /** The read lacks our last write to these sets, or that write removed what now comes back. */
  sets: Set<string>;
  /** The values that are to go, and that a read may hide or show as they were before we wrote them. */
  deletes: Request[];
}

export function requiredWrites(zone: Zone, edits: Edit[], recent: readonly Edit[]): RequiredWrites {
  const lastOn = new Map(recent.map((edit) => [setKey(edit), edit]));
  const sets = new Set<string>();
  const deletes = edits.flatMap((edit) => {
    const { name, type, present, absent } = edit;
    const last = lastOn.get(setKey(edit));
    const goesBack = last && (changes(zone, last) || last.absent.some((value) => present.includes(value)));
    if (goesBack && present.length > 0) sets.add(setKey(edit));
    const spelt = new Map(zone.get(edit)?.rows.map(({ meaning, value }) => [meaning, value]));
    const mayHide = (value: string) => (spelt.has(value) ? last?.present.includes(value) : present.length === 0);
    return absent
      .filter((value) => goesBack || (mayHide(value) && additions(zone, edit).length === 0))
      .map((value) =>
        deletion(edit, { name: `${name}.`, type, value: spelt.get(value) ?? apiValue(type, value), ttl: 0 }, value),
      );
  });
  return { sets, deletes };
}

export function noteAccepted(required: RequiredWrites, effects: Edit[]): void {
  const accepted = new Map(effects.map((effect) => [setKey(effect), effect]));
  for (const [key, { present }] of accepted) if (present.length > 0) required.sets.delete(key);
  required.deletes = required.deletes.filter(
    ({ effect }) => without(effect.absent, accepted.get(setKey(effect))?.absent ?? []).length > 0,
  );
}

/** Whether a read shows a write that was planned on `base`. The API may round a TTL, so any move of it counts. */
export function shows(zone: Zone, effect: Edit, base: Zone): boolean {
  const ttlUnmoved =
    valuesHold(base, effect) && needsNewTtl(zone, effect) && base.get(effect)?.ttl === zone.get(effect)?.ttl;
  return valuesHold(zone, effect) && !ttlUnmoved;
}
