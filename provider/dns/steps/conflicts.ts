// Which of a program's DnsRecords and DnsZones would undo each other.
import {
  nameInZone,
  RecordAtNameFact,
  RecordInProgram,
  RecordInZoneFact,
  ZoneFact,
  ZoneInProgram,
} from "../../facts/declared-records";
import { FoundFact, Program } from "../../framework/program/fact";
import { clash, setKey } from "../records/record-set";

/** Whether the zone would remove or overwrite the record, or the record the zone's values. */
export function fights(zone: ZoneInProgram, { set, shared }: RecordInProgram): boolean {
  const contents = zone.contents();
  if (contents?.typesAt(set.name).some((type) => clash(set, { name: set.name, type }))) return true;
  if (!contents || contents.ignores(set)) return false;
  const declared = contents.valuesOf(set);
  if (declared && (!shared || set.values.some((value) => declared.includes(value)))) return true;
  // Values that are not known yet are judged when they are.
  if (contents.mayIgnore(set) && set.values.every((value) => contents.ignoresValue(set, value))) return false;
  if (!zone.keepsUndeclared) return true;
  // Even under `keep`, the zone removes a value that it declared last time and no longer does.
  const dropped = zone.contentsBefore?.()?.valuesOf(set);
  return set.values.some((value) => dropped?.includes(value));
}

const describeFight = ({ set }: RecordInProgram) =>
  `${setKey(set)} is declared by a DnsRecord in a zone that a DnsZone owns, and the two would fight. Move it into the DnsZone, or list it in ignoreRecords.`;

/** For two records of one name. */
function conflictBetween({ set, shared }: RecordInProgram, other: FoundFact<RecordInProgram>): string | undefined {
  if (clash(set, other.set))
    return `This stack declares both ${setKey(set)} and ${setKey(other.set)}, and a CNAME must stand alone. Remove one.`;
  if (set.type !== other.set.type) return undefined;
  if (shared !== other.shared)
    return `This stack declares ${setKey(set)} both whole and shared. Set shared: true on both, or merge them.`;
  if (shared && !set.values.some((value) => other.set.values.includes(value))) return undefined;
  return `The ${other.resourceName} already declares ${shared ? "a value of " : ""}${setKey(set)}, and the two would undo each other. Merge them, or remove one.`;
}

export function conflictsOfRecord(program: Program, domain: string, record: RecordInProgram): string[] {
  const zone = program.find(ZoneFact, domain);
  if (zone && fights(zone, record)) return [describeFight(record)];
  return program
    .findAll(RecordAtNameFact, nameInZone(domain, record.set.name))
    .flatMap((other) => conflictBetween(record, other) ?? []);
}

export const conflictsOfZone = (program: Program, domain: string, zone: ZoneInProgram): string[] =>
  program
    .findAll(RecordInZoneFact, domain)
    .filter((record) => fights(zone, record))
    .map(describeFight);
