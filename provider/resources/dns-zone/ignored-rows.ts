// A row that a zone ignores or keeps may be a DnsRecord's secret. So its value stays hidden when the zone stops doing that.
import { RowTest } from "../../dns/records/record-set";
import { rowKey } from "../../dns/records/validation-rows";
import { without } from "../../dns/zone/edits";
import { LiveSet, Zone } from "../../dns/zone/zone";
import { declarationOf, DeclaredZone, readableDeclaration } from "./declaration";
import { ownRows } from "./edits";
import { ZoneState } from "./fields";

/** The test for someone else's row that the last update ignored or kept. */
export function ignoredRows(state: ZoneState): RowTest {
  const { declared } = state;
  const isOurs = ownRows(state);
  const former = new Set(state.owned.formerlyIgnored);
  return (set, value) => {
    const before = readableDeclaration(declared);
    const leftAlone = declared.undeclaredRecords === "keep" || before?.ignores(set) || before?.ignoresValue(set, value);
    return (leftAlone === true || former.has(rowKey(set, value))) && !isOurs(set, value);
  };
}

/** The rows of this read that were ignored, and that these inputs neither ignore, keep nor declare. */
export function formerlyIgnoredIn(zone: Zone, inputs: DeclaredZone, wasIgnored: RowTest): string[] {
  if (inputs.undeclaredRecords === "keep") return [];
  const { valuesOf, mayIgnore } = declarationOf(inputs);
  return zone.sets.flatMap((set) =>
    without(set.values, valuesOf(set) ?? [])
      .filter((value) => wasIgnored(set, value) && !mayIgnore(set))
      .map((value) => rowKey(set, value)),
  );
}

/** For `currentRecords`, which is no secret once the zone ignores nothing. */
export function recordsWithout(zone: Zone, rowKeys: readonly string[] = []) {
  const hidden = new Set(rowKeys);
  const shownIn = (set: LiveSet) => set.rows.filter(({ meaning }) => !hidden.has(rowKey(set, meaning)));
  return (hidden.size > 0 ? new Zone(zone.domain, zone.sets.flatMap(shownIn)) : zone).toRecords();
}
