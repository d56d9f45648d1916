// `mijnhost zone export`. It only reads.
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MijnHostClient } from "../../provider/api/client";
import { isHeld } from "../../provider/api/domain-status";
import { isApiError } from "../../provider/api/errors";
import { asciiName } from "../../provider/api/names";
import { parseHostName } from "../../provider/dns/records/names";
import { printableLine } from "../../provider/framework/format/printable";
import { messageOf, MijnHostError } from "../../provider/shared/errors";
import { choice } from "../options";
import { Progress } from "../progress";
import { print, printError } from "../terminal";
import { FORMATS } from "./formats";
import { steadyRows } from "./read";
import { saveWhole } from "./save";

async function chooseDomains(api: MijnHostClient, named: string[]): Promise<string[]> {
  const held = (await api.domains.list()).map(({ domain }) => asciiName(domain)).sort();
  const missing = named.filter((name) => !held.includes(name));
  if (missing.length > 0)
    throw new MijnHostError(`This account has no domain ${missing.join(", ")}. Check the spelling and the API key.`);
  return named.length > 0 ? named : held;
}

async function hasNoZone(api: MijnHostClient, domain: string, error: unknown): Promise<boolean> {
  if (isApiError(error, "dns-elsewhere")) return true;
  const details = await api.domains.get(domain).catch(() => undefined);
  return details !== undefined && !isHeld(details);
}

/** Saves one file for each domain, or for all if none is named. Gives the exit code: 1 if a zone could not be saved. */
export async function exportZones(
  domains: string[] | undefined,
  { out, format = "zone", overwrite }: { out: string; format?: string; overwrite?: boolean },
): Promise<number> {
  const { suffix, render } = FORMATS[choice("format", format, ["zone", "ts"])];
  const named = [...new Set(domains?.map(parseHostName))];
  if (out.trim() === "") throw new MijnHostError("--out is empty. Give the folder to write to.");
  if (existsSync(out) && !statSync(out).isDirectory())
    throw new MijnHostError(`${out} is a file. Give --out a folder.`);
  const api = new MijnHostClient({ readOnly: true });
  const chosen = await chooseDomains(api, named);
  const existing = chosen.map((domain) => domain + suffix).filter((file) => existsSync(join(out, file)));
  if (existing.length > 0 && !overwrite)
    throw new MijnHostError(
      `Nothing was written: ${out} already has ${existing.join(", ")}. Add --overwrite, or give --out an empty or new folder.`,
    );
  mkdirSync(out, { recursive: true });

  const progress = new Progress();
  const say = (line: string, write: typeof printError = print) => {
    progress.clear();
    write(printableLine(line));
  };

  async function save(domain: string): Promise<"saved" | "skipped" | "failed"> {
    try {
      const rows = await steadyRows(api, domain);
      const file = join(out, domain + suffix);
      saveWhole(file, render(domain, rows));
      say(`${file}: ${rows.length} ${rows.length === 1 ? "record" : "records"}`);
      return "saved";
    } catch (error) {
      const skipped = named.length === 0 && (await hasNoZone(api, domain, error));
      if (skipped) say(`${domain} is left out: mijn.host does not host its zone.`);
      else say(`${domain} was not saved. ${messageOf(error)}`, printError);
      return skipped ? "skipped" : "failed";
    }
  }

  const results = await progress.during(() => progress.each(chosen, (domain) => domain, save));
  const saved = results.filter((result) => result === "saved").length;
  print(`Saved ${saved} ${saved === 1 ? "zone" : "zones"} to ${out}.`);
  return results.includes("failed") ? 1 : 0;
}
