import { relativeName } from "./names";
import { isHostsOwn, parseSet, RecordSet, SetName } from "./record-set";
import { hasValidationName } from "./validation-rows";
import { LiveSet, Zone } from "./zone";

function isDeclarable(zone: Zone, set: LiveSet): boolean {
  try {
    parseSet({ ...set, name: `${set.name}.` }, zone.domain);
    return zone.clashingWith(set).length === 0;
  } catch {
    return false;
  }
}

/** The inputs of a `DnsZone` that leaves this zone exactly as it is. What a program may not declare is ignored instead. */
export function declarationOf(zone: Zone): { records: RecordSet[]; ignoreRecords?: SetName[] } {
  const records: RecordSet[] = [];
  const ignored: SetName[] = [];
  for (const set of zone.sortedSets().filter((each) => !isHostsOwn(each, zone.domain) && !hasValidationName(each))) {
    const named = { name: relativeName(set.name, zone.domain), type: set.type };
    const ttl = set.ttl > 0 && set.rows.every((row) => row.ttl === set.ttl) ? { ttl: set.ttl } : {};
    if (isDeclarable(zone, set)) records.push({ ...named, values: set.values, ...ttl });
    else ignored.push(named);
  }
  return { records, ignoreRecords: ignored.length > 0 ? ignored : undefined };
}
