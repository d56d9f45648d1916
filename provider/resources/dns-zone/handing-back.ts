// A DnsZone takes over a DnsRecord's set and changes it. The run then fails, before Pulumi has deleted the DnsRecord.
// After a revert, that record is in the program again and looks unchanged, although its values have gone.
//
// If the run meets the zone first, the record learns that from a fact, and mends itself. Otherwise the zone refuses.
import { fullName } from "../../dns/records/names";
import { setObject } from "../../dns/records/record-objects";
import { clash, setKey, SetName } from "../../dns/records/record-set";
import { fights } from "../../dns/steps/conflicts";
import { changes, takeOver } from "../../dns/zone/edits";
import { Zone } from "../../dns/zone/zone";
import { RecordInProgram, RecordInZoneFact } from "../../facts/declared-records";
import { RemoteObject } from "../../framework/program/remote-object";
import { readableDeclaration, zoneInProgram, zoneObject } from "./declaration";
import { ZoneContext, ZoneState } from "./fields";

/** Whether the zone, as state has it, may have written to this record's set. */
export function mayHaveChanged({ declared, owned }: ZoneState, record: RecordInProgram): boolean {
  const meetsRecord = (set: SetName) =>
    setKey(set) === setKey(record.set) || (set.name === record.set.name && clash(set, record.set));
  const managedIt = owned.zone === true && fights(zoneInProgram(declared), record);
  return managedIt || (owned.setsInDoubt ?? []).some(meetsRecord);
}

function isAsDeclared(zone: Zone, { set, shared, ttl }: RecordInProgram): boolean {
  const edit = shared ? { ...set, present: set.values, absent: [] } : takeOver(zone, { ...set, ttl });
  return !changes(zone, edit);
}

export const staleRecords = ({ program, before }: ZoneContext, zone: Zone): string[] =>
  program
    .findAll(RecordInZoneFact, zone.domain)
    .filter((record) => !record.changes && mayHaveChanged(before, record) && !isAsDeclared(zone, record))
    .map(
      ({ resourceName, set }) =>
        `Nothing was changed: this zone managed ${setKey(set)} and now leaves it to the ${resourceName}, but it is no longer as it declares. Run \`pulumi up --refresh\`.`,
    );

/** For a revert that deletes the zone: the names that it may have written to. A removed row's line starts with its name. */
export function overlapsOf({ id: domain, declared, owned, observed }: ZoneState): RemoteObject[] {
  const names = new Set([
    ...(readableDeclaration(declared)?.sets.map(({ name }) => name) ?? []),
    ...(owned.setsInDoubt ?? []).map(({ name }) => name),
    ...(observed.removedRecords ?? []).map((line) => fullName(line.split(" ", 1)[0] ?? "", domain)),
  ]);
  return [zoneObject(domain), ...[...names].map((name) => setObject(domain, { name, type: "*" }))];
}
