// `mijnhost zone check`. It needs no key, and asks DNS only with --live.
import { checkRecords, parseCheckName } from "../../provider/dns/checks";
import { fullName, parseHostName } from "../../provider/dns/records/names";
import { setKey, SetName } from "../../provider/dns/records/record-set";
import { MOST_FAULTS, ScannedZone, scanZonefile } from "../../provider/dns/zonefile/parse";
import { printableLine } from "../../provider/framework/format/printable";
import { print } from "../terminal";
import { readZoneFile } from "./file";
import { Remark, withLiveRemarks } from "./live-check";

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const rowKey = (set: SetName, value = "") => `${setKey(set)} ${value}`;

function findRemarks(zone: ScannedZone, domain: string, ignore: string[]): Remark[] {
  const lines = new Map<string, number>();
  for (const row of zone.rows.toReversed()) lines.set(rowKey(row), row.line).set(rowKey(row, row.value), row.line);
  // A record whose line has a fault is not reported a second time, as missing.
  const unread = new Set([
    ...zone.faults.map(({ name }) => name),
    ...zone.kept.map((row) => fullName(row.name, domain)),
  ]);
  const mayExist = ({ name, type }: SetName) => unread.has(name) && type === "A";
  const findings = checkRecords(zone.sets, domain, {
    whole: zone.faults.length < MOST_FAULTS,
    ignore,
    mayExist,
    proxied: zone.proxied,
  });
  const remarks: Remark[] = [
    ...[...zone.faults, ...zone.ambiguous].map(({ line, message }) => ({ line, level: "error" as const, message })),
    ...findings.map(({ check, set, value, severity, message, needs }) => ({
      needs,
      line: lines.get(rowKey(set, value)) ?? 1,
      level: severity,
      message: `${message} [${check}]`,
    })),
    ...zone.remarks.map(({ line, message }) => ({ line, level: "notice" as const, message: `${message}.` })),
  ];
  if (zone.rows.length + zone.kept.length + zone.faults.length === 0)
    remarks.push({ line: 1, level: "error", message: "the file holds no records. Check that it is the right one." });
  return remarks.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

async function report(file: string, domain: string, ignore: string[], live?: boolean): Promise<number> {
  const zone = scanZonefile(await readZoneFile(file), domain);
  const found = findRemarks(zone, domain, ignore);
  const remarks = live ? await withLiveRemarks(found, zone, domain) : found;
  const total = (wanted: Remark["level"]) => remarks.filter(({ level }) => level === wanted).length;
  const output = remarks.map(
    ({ line, level, message }) => `${file}:${line === undefined ? "" : `${line}:`} ${level}: ${message}`,
  );
  if (zone.faults.length >= MOST_FAULTS) output.push(`The rest of the file was not read: it has too many errors.`);
  output.push(
    `${domain}: ${count(zone.rows.length, "record")}, ${count(total("error"), "error")}, ${count(total("warning"), "warning")}.`,
  );
  print(output.map(printableLine).join("\n"));
  return total("error") > 0 ? 1 : 0;
}

/** Prints every fault with its line, and gives the exit code: 1 if any is an error. */
export async function checkZoneFile(
  file: string,
  domain: string,
  options: { ignore?: string[]; live?: boolean } = {},
): Promise<number> {
  return report(file, parseHostName(domain), (options.ignore ?? []).map(parseCheckName), options.live);
}
