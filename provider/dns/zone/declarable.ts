import { unlessInvalid } from "../../shared/errors";
import { relativeName } from "../records/names";
import { isHostsOwn, MOST_SET_VALUES, parseSet, RecordSet, SetName } from "../records/record-set";
import { isTemporary } from "../records/validation-rows";
import { isTypeName, parseType } from "../records/values";
import { literalPattern } from "./patterns";
import { LiveSet, Zone } from "./zone";

export function isDeclarable(zone: Zone, set: LiveSet): boolean {
  const read = unlessInvalid(() => parseSet({ ...set, name: `${set.name}.`, type: parseType(set.type) }, zone.domain));
  const unchanged = set.values.every((value, index) => value === read?.values[index]);
  return unchanged && set.values.length <= MOST_SET_VALUES && zone.clashingWith(set).length === 0;
}

/** The inputs of a `DnsZone` that leaves this zone exactly as it is. What a program may not declare is ignored instead. */
export function inputsThatKeep(zone: Zone): { records: RecordSet[]; ignoreRecords?: SetName[] } {
  const records: RecordSet[] = [];
  const ignored: SetName[] = [];
  for (const set of zone.sortedSets().filter((each) => !isHostsOwn(each, zone.domain) && !isTemporary(each))) {
    const named = { name: relativeName(set.name, zone.domain), type: set.type };
    const ttl = set.ttl > 0 && set.rows.every((row) => row.ttl === set.ttl) ? { ttl: set.ttl } : {};
    if (isDeclarable(zone, set)) records.push({ ...named, values: set.values, ...ttl });
    else ignored.push({ name: literalPattern(named.name), type: isTypeName(set.type) ? set.type : "*" });
  }
  return { records, ignoreRecords: ignored.length > 0 ? ignored : undefined };
}
