// A zone in the forms that a program takes.
import { ZoneRow } from "../../provider/api/types";
import { inputsThatKeep } from "../../provider/dns/zone/declarable";
import { Zone } from "../../provider/dns/zone/zone";
import { literal } from "../import/literals";
import { zoneText } from "./zone-text";

function program(domain: string, rows: ZoneRow[]): string {
  const { records, ignoreRecords } = inputsThatKeep(new Zone(domain, rows));
  const inputs = { domain, records, ...(ignoreRecords && { ignoreRecords }), undeclaredRecords: "refuse" };
  return `import * as mijnhost from "pulumi-mijnhost";\n\nnew mijnhost.DnsZone(${literal(domain)}, ${literal(inputs)});\n`;
}

export const FORMATS = {
  zone: { suffix: ".zone", comment: ";", render: zoneText },
  ts: { suffix: ".zone.ts", comment: "//", render: program },
};
