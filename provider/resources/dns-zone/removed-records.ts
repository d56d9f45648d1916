// The output `removedRecords`, from which a removal can be undone.
import { RowTest } from "../../dns/records/record-set";
import { LiveSet, Zone } from "../../dns/zone/zone";
import { rowText } from "../../dns/zonefile/row-text";
import { isMarkedSecret, MOST_REMOVED_CHARACTERS, MOST_REMOVED_ROWS, SECRET_MARK } from "./fields";

/** `removedRecords` with these rows at its end, and how many of them do not fit. */
export function withRemoved(
  earlier: readonly string[] = [],
  removed: Zone,
  wasIgnored: RowTest,
): { lines: string[]; dropped: number } {
  const linesOf = (set: LiveSet) =>
    set.rows.map((row) => rowText({ ...row, value: row.meaning }) + (wasIgnored(set, row.meaning) ? SECRET_MARK : ""));
  const fresh = new Set(removed.sets.flatMap(linesOf));
  const all = [...earlier.filter((line) => !fresh.has(line)), ...fresh].slice(-MOST_REMOVED_ROWS);
  let room = MOST_REMOVED_CHARACTERS;
  const lines = all.slice(all.findLastIndex((line) => (room -= line.length) < 0) + 1);
  return { lines, dropped: Math.max(fresh.size - lines.length, 0) };
}

/** A line as a log may show it. Its first four words are the name, TTL, class and type. */
export const withoutSecret = (line: string): string =>
  isMarkedSecret(line) ? `; ${line.split(/\s+/, 4).join(" ")} [secret]` : line;
