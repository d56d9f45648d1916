// What a program's DnsRecords and DnsZones declare.
import { RecordSet, RowTest, SetName } from "../dns/records/record-set";
import { LastWrite } from "../dns/writer/last-write";
import { fact } from "../framework/program/fact";

export interface RecordInProgram {
  /** It has no values while those are not known. */
  set: RecordSet;
  shared: boolean;
  /** The TTL that the set has if it is as declared. */
  ttl?: number;
  /** The values that it declared last time. */
  valuesBefore: readonly string[];
}

export const nameInZone = (domain: string, name: string): string => `${name} in ${domain}`;

/** Published by a `DnsRecord`, under `nameInZone`. */
export const RecordAtNameFact = fact<RecordInProgram>();

/** The same under its domain, for a zone that must see all of them. */
export const RecordInZoneFact = fact<RecordInProgram>();

/** What a `DnsRecord` owns, under `nameInZone`. Its replacement starts without state, and finds this. */
export const OwnedRecordFact = fact<{ set: RecordSet; lastWrite?: LastWrite }>();

export interface ZoneContents {
  valuesOf: (set: SetName) => readonly string[] | undefined;
  typesAt: (name: string) => string[];
  /** Whether an undeclared set is somebody else's. */
  ignores: (set: SetName) => boolean;
  /** Whether a pattern with a `value` matches. These count in declared sets too. */
  ignoresValue: RowTest;
  /** Whether the set, or some value of it, may be somebody else's. */
  mayIgnore: (set: SetName) => boolean;
}

/** Parsing a zone is slow, so its contents are functions. They give undefined for a zone that cannot be read. */
export interface ZoneInProgram {
  contents: () => ZoneContents | undefined;
  /** What it declared last time. */
  contentsBefore?: () => ZoneContents | undefined;
  keepsUndeclared: boolean;
}

/** Published by a `DnsZone`, under its domain. */
export const ZoneFact = fact<ZoneInProgram>();

/** What a `DnsZone` has done before this run, under its domain. It follows from state alone, so `findReleased` finds it. */
export const WrittenZoneFact = fact<{ mayHaveChanged: (record: RecordInProgram) => boolean }>();
