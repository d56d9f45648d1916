import { MijnHostError } from "../../shared/errors";
import { parseRecordName } from "./names";
import { isSigningType } from "./record-types";
import { isSpf, parseValue } from "./values";

export const DEFAULT_TTL = 900;
export const LONGEST_TTL = 2 ** 31 - 1;
export const MOST_SET_VALUES = 1000;
export const MOST_ZONE_RECORDS = 50_000;

export interface SetName {
  /** In full, without the final dot. */
  name: string;
  type: string;
}

/** Whether something holds of one value of a set. */
export type RowTest = (set: SetName, value: string) => boolean;

/** The types that give a name an address, and that may stand beside other records. */
export const ADDRESS_TYPES = ["A", "AAAA", "ALIAS"];

/** All values of one name and type, in their canonical spelling. */
export interface RecordSet extends SetName {
  values: readonly string[];
  ttl?: number;
}

export const setKey = ({ name, type }: SetName): string => `${name} ${type}`;

/** The SOA, the apex NS and the records that sign the zone belong to the host. A whole zone neither writes nor removes them. */
export const isHostsOwn = ({ name, type }: SetName, domain: string): boolean =>
  type === "SOA" || (type === "NS" && name === domain) || isSigningType(type);

/** A CNAME cannot share its name with any other type. */
export const clash = (a: SetName, b: SetName): boolean =>
  a.name === b.name && a.type !== b.type && (a.type === "CNAME" || b.type === "CNAME");

export function checkSet(set: RecordSet, domain: string): RecordSet {
  const refuse = (problem: string) => new MijnHostError(`${setKey(set)} ${problem}`);
  // A lone record may add a key, as a zone with two signers needs.
  if (isHostsOwn(set, domain) && !isSigningType(set.type))
    throw refuse("is managed by mijn.host. To change nameservers, use a Domain's nameserverProfile.");
  if (set.type === "CNAME" && set.name === domain)
    throw refuse("cannot exist: the apex takes no CNAME. Use ALIAS, or A and AAAA.");
  if (set.type === "CNAME" && set.values.length > 1)
    throw refuse("has several values, and a CNAME takes one. Keep one.");
  if (set.values.filter((value) => isSpf(set.type, value)).length > 1)
    throw refuse("would hold two SPF values, which makes mail fail SPF. Merge them into one.");
  return set;
}

/** A set as a program spells it, made canonical. */
export function parseSet({ name, type, values, ttl }: RecordSet, domain: string): RecordSet {
  const canonical = values.map((value) => parseValue(type, value, domain));
  return checkSet({ name: parseRecordName(name, domain), type, values: [...new Set(canonical)], ttl }, domain);
}

/** Joins canonical sets of the same name and type, and refuses what cannot be in one zone. */
export function mergeSets(sets: readonly RecordSet[], domain: string): RecordSet[] {
  const merged = new Map<string, RecordSet & { values: string[] }>();
  let size = 0;
  for (const set of sets) {
    const known = merged.get(setKey(set)) ?? { ...set, values: [] };
    if (set.ttl !== undefined && known.ttl !== undefined && set.ttl !== known.ttl) {
      throw new MijnHostError(
        `${setKey(set)} is given the TTLs ${known.ttl} and ${set.ttl}, and a set has one. Make them equal.`,
      );
    }
    known.ttl ??= set.ttl;
    for (const value of set.values) known.values.push(value);
    merged.set(setKey(set), known);
    size += set.values.length;
  }
  if (size > MOST_ZONE_RECORDS)
    throw new MijnHostError(`The zone has ${size} records; the limit is ${MOST_ZONE_RECORDS}. Delegate a part of it.`);
  return [...merged.values()].map((set) => {
    if (set.type !== "CNAME" && merged.has(setKey({ name: set.name, type: "CNAME" }))) {
      throw new MijnHostError(
        `${set.name} has both a CNAME and a ${set.type} record, and a CNAME must stand alone. Remove one.`,
      );
    }
    return checkSet({ ...set, values: [...new Set(set.values)] }, domain);
  });
}
