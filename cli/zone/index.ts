import { Command } from "commander";
import { checkZoneFile } from "./check";
import { exportZones } from "./export";

/** Lists come as `a b` or as `a,b`. */
const items = (texts: string[]): string[] => texts.flatMap((text) => text.split(/[,\s]+/)).filter(Boolean);

/** The actions set `process.exitCode`, and throw what stops them from starting. Gives the command, to add more to. */
export function addZoneCommand(program: Command): Command {
  const zone = program.command("zone").description("Check zone files, and save the zones of an account.");

  zone
    .command("check")
    .description("List every fault in a zone file. It needs no key, and exits with 1 on errors.")
    .argument("<file>", "BIND zone text, in UTF-8 or UTF-16")
    .requiredOption("--domain <name>", "the zone that the file is for")
    .option("--ignore <checks>", "checks to skip, with commas between them", (text, earlier?: string[]) => [
      ...(earlier ?? []),
      ...items([text]),
    ])
    .action(async (file: string, { domain, ignore }: { domain: string; ignore?: string[] }) => {
      process.exitCode = await checkZoneFile(file, domain, { ignore });
    });

  zone
    .command("export")
    .description("Save zones as files. It only reads.")
    .argument("[domains...]", "the zones to save; all by default")
    .requiredOption("--out <dir>", "where to; no file is overwritten")
    .option("--format <format>", "zone for BIND text, or ts for a DnsZone in TypeScript", "zone")
    .action(async (domains: string[], options: { out: string; format: string }) => {
      // An empty argument, as from a variable that is not set, is refused rather than taken for all zones.
      process.exitCode = await exportZones(items(domains).length > 0 ? items(domains) : domains, options);
    });

  return zone;
}
