// `mijnhost zone restore`. It writes only with --yes, and only once a copy of the zone is saved.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { MijnHostClient } from "../../provider/api/client";
import { ZoneRow } from "../../provider/api/types";
import { checkRecords } from "../../provider/dns/checks";
import { parseHostName } from "../../provider/dns/records/names";
import { isHostsOwn, RowTest, setKey } from "../../provider/dns/records/record-set";
import { hasValidationName, isStandIn, rowKey } from "../../provider/dns/records/validation-rows";
import { describeEdits } from "../../provider/dns/steps/lines";
import { ZoneWriter } from "../../provider/dns/writer/writer";
import { Edit, valuesHold } from "../../provider/dns/zone/edits";
import { clashes, massDelete, otherTtl, planZone, sweepingChanges } from "../../provider/dns/zone/whole-zone";
import { describeRow, Zone } from "../../provider/dns/zone/zone";
import { parseZonefile, refuseAmbiguous, ZoneFile } from "../../provider/dns/zonefile/parse";
import { Line } from "../../provider/framework/format/lines";
import { printableLine } from "../../provider/framework/format/printable";
import { messageOf, MijnHostError } from "../../provider/shared/errors";
import { shellPath } from "../options";
import { print, printError } from "../terminal";
import { readZoneFile } from "./file";
import { steadyRows } from "./read";
import { saveWhole } from "./save";
import { emptyMarker, zoneText } from "./zone-text";

const TIMEOUT_MS = 600_000;

/** The sets of the `mijnhost:keep` comments, unless the file also has lines for them. */
function keptSets(domain: string, { sets, kept }: ZoneFile) {
  const declared = new Set(sets.map(setKey));
  return new Zone(domain, kept).sets.filter((set) => !isHostsOwn(set, domain) && !declared.has(setKey(set)));
}

function editsFor(zone: Zone, file: ZoneFile): Edit[] {
  const kept = keptSets(zone.domain, file);
  const rows = [
    ...file.rows,
    ...kept.flatMap((set) => set.rows.map(({ ttl, meaning }) => ({ ...set, ttl, value: meaning }))),
  ];
  // A set with several TTLs is written with the lowest, so one that is exactly as the file has it must be left alone.
  const saved = new Set(rows.map((row) => `${row.ttl} ${rowKey(row, row.value)}`));
  const isAsSaved = (edit: Edit) =>
    valuesHold(zone, edit) &&
    zone.get(edit)?.rows.every(({ ttl, meaning }) => saved.has(`${ttl} ${rowKey(edit, meaning)}`));
  const sets = [...file.sets, ...kept];
  const spares: RowTest = (set, value) => isStandIn(set, value) && !sets.some(({ name }) => name === set.name);
  return planZone(zone, { sets, ignores: hasValidationName, spares }).filter((edit) => !isAsSaved(edit));
}

function describePlan(zone: Zone, edits: Edit[], { notices, sets, proxied }: ZoneFile): string[] {
  const mass = massDelete(zone, edits);
  return [
    ...notices.slice(0, 20).map((notice) => `${notice}.`),
    ...describeEdits(zone, edits, { isOurs: () => false }).flatMap(({ says }) => says ?? []),
    ...sweepingChanges(zone, edits),
    ...checkRecords(sets, zone.domain, { whole: true, proxied }).map(
      ({ check, message }) => `warning: ${message} [${check}]`,
    ),
    ...(mass
      ? [`This removes ${mass.removed} of the ${mass.size} records of ${zone.domain}. Check that this is meant.`]
      : []),
  ];
}

function saveCopy(folder: string, domain: string, rows: ZoneRow[]): string {
  const copy = join(folder, `${domain}.before-restore.${new Date().toISOString().replace(/[-:.]/g, "")}.zone`);
  try {
    mkdirSync(folder, { recursive: true });
    saveWhole(copy, zoneText(domain, rows));
    return copy;
  } catch (error) {
    throw new MijnHostError(
      `Nothing was changed: a copy of the zone cannot be saved (${messageOf(error)}). Give --out a folder to save it in.`,
    );
  }
}

async function write(api: MijnHostClient, domain: string, edits: Edit[]): Promise<void> {
  const [deadline, warn] = [Date.now() + TIMEOUT_MS, (message: string) => printError(message)];
  const writer = new ZoneWriter(api.forOperation({ readOnly: true }), domain);
  // A write is only sent again after a new read.
  const writing = api.forOperation({ deadline, warn, resend: false });
  const say = (lines: Line[]) => lines.forEach(({ says = "" }) => warn(says));
  const zone = await writer.write({ sender: { api: writing, deadline, say, progress: warn }, edits, bulk: true });
  const rounded = edits.filter((edit) => otherTtl(zone, { ...edit, values: edit.present }) !== undefined);
  if (rounded[0]) warn(`The API stored another TTL than the file gives, such as for ${setKey(rounded[0])}.`);
}

export async function restoreZone(
  file: string,
  domainText: string,
  { yes, out }: { yes?: boolean; out?: string },
): Promise<void> {
  const domain = parseHostName(domainText);
  const text = await readZoneFile(file);
  const saved = parseZonefile(text, domain);
  refuseAmbiguous(saved);
  const api = new MijnHostClient(yes ? {} : { readOnly: true });
  const rows = await api.domains.unlessGone(domain, steadyRows(api, domain));
  if (!rows) throw new MijnHostError(`This account has no domain ${domain}. Check the spelling and the API key.`);
  const zone = new Zone(domain, rows);
  const edits = editsFor(zone, saved);
  if (edits.length === 0) return print(`There is nothing to change in ${domain}.`);
  if (saved.rows.length + saved.kept.length === 0 && !text.split(/\s*\n/).includes(emptyMarker(domain)))
    throw new MijnHostError(`Nothing was changed: ${file} holds no records. Check that it is the right file.`);
  const kept = new Map(keptSets(domain, saved).map((set) => [setKey(set), set]));
  const [keptEdits, declaredEdits] = [
    edits.filter((edit) => kept.has(setKey(edit))),
    edits.filter((edit) => !kept.has(setKey(edit))),
  ];
  const impossible = clashes(zone, declaredEdits);
  if (impossible.length > 0) throw new MijnHostError(`Nothing was changed: ${impossible.join("\n")}`);
  print(describePlan(zone, edits, saved).map(printableLine).join("\n"));
  if (!yes) return print("Nothing was changed. Add --yes to save a copy of the zone and make these changes.");
  const copy = saveCopy(out ?? dirname(file), domain, rows);
  // The way back must not be lost with an output that is redirected to a full disk.
  printError(`Saved the zone as it is. To go back: mijnhost zone restore ${shellPath(copy)} --domain ${domain} --yes`);
  if (declaredEdits.length > 0) await write(api, domain, declaredEdits);
  // The API may refuse these, which must not hold up the rest.
  if (keptEdits.length > 0)
    await write(api, domain, keptEdits).catch((error: unknown) => {
      const rows = keptEdits.flatMap(
        (edit) => kept.get(setKey(edit))?.rows.map((row) => printableLine(describeRow(row))) ?? [],
      );
      throw new MijnHostError(
        [
          `All else is restored, but these rows may not be. Add them in the control panel. ${messageOf(error)}`,
          ...rows,
        ].join("\n"),
      );
    });
  print(`Restored ${domain}.`);
}
