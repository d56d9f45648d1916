// `mijnhost zone scan`. The zone goes to stdout, and all else to stderr.
import { visibleDs } from "../../provider/dns/live/delegation";
import { parseHostName, parseRecordName } from "../../provider/dns/records/names";
import { printableLine } from "../../provider/framework/format/printable";
import { MijnHostError } from "../../provider/shared/errors";
import { choice } from "../options";
import { print, printError } from "../terminal";
import { FORMATS } from "./formats";
import { checkDs } from "./live-check";
import {
  CAN_MISS_NAMES,
  connectDns,
  describeBinary,
  describeUnanswered,
  describeUnsupported,
  readServedZone,
} from "./served";

const MOST_NAMES = 300;

/** Gives the exit code: 1 if some names got no answer. */
export async function printScan(given: string, givenNames: string[], format: string): Promise<number> {
  const { render, comment } = FORMATS[choice("format", format, ["zone", "ts"])];
  const domain = parseHostName(given);
  if (givenNames.length > MOST_NAMES)
    throw new MijnHostError(
      `--name has more than the limit of ${MOST_NAMES} names. Use an export from the present DNS host.`,
    );
  const names = givenNames.map((name) => parseRecordName(name, domain));
  const dns = connectDns();
  const scan = await readServedZone(dns, domain, names);
  const { sets } = scan.zone;
  const rows = sets.flatMap((set) => set.rows);
  const ds = await visibleDs(dns, domain);
  const wildcards = new Set(sets.map(({ name }) => name).filter((name) => name.startsWith("*.")));
  const unanswered = describeUnanswered(scan);
  const empty = names.filter((name) => !sets.some((set) => set.name === name));
  const remarks = [
    CAN_MISS_NAMES,
    empty.length > 0 && `No records of their own were found for ${empty.join(", ")}. Check the spelling.`,
    wildcards.size > 0 &&
      `The zone has a wildcard: ${[...wildcards].join(", ")}. Names that answer just as it does are left out, unless they have names below them.`,
    scan.rotating[0] &&
      `${scan.rotating[0]} gives other addresses each time, as a CDN does. Ask the DNS host what it points at, and which names have addresses of their own.`,
    !scan.hasTrueTtls && "Only a resolver answered, so a TTL may be lower than the zone's own.",
    !ds && `DNS did not show whether ${domain} has a DS record.`,
    ds?.[0] &&
      `${domain} uses DNSSEC: the registry has a DS record for the key ${ds.map(({ keytag }) => keytag).join(", ")}. Have it removed, and wait a day, before the nameservers change.`,
    ...(ds?.[0] ? await checkDs(dns, domain) : []).map(
      ({ level, message }) => level !== "notice" && `Its DNSSEC needs a look: ${message}`,
    ),
    describeUnsupported(scan),
    ...describeBinary(scan),
    unanswered,
  ].flatMap((remark) => (remark ? printableLine(remark) : []));
  // A scan that finds nothing must not pass for the export of an empty zone.
  const records = rows.length > 0 ? [render(domain, rows).trimEnd()] : [];
  print([...remarks.map((remark) => `${comment} ${remark}`), ...records].join("\n"));
  // A terminal has just shown the remarks, as comments.
  printError([`Found ${rows.length} records of ${domain}.`, ...(process.stdout.isTTY ? [] : remarks)].join("\n"));
  return unanswered ? 1 : 0;
}
