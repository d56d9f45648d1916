import { isIPv4, isIPv6 } from "node:net";
import { domainToASCII } from "node:url";
import * as z from "zod";
import { Behaviour } from "../behaviour";
import { bodyOf, Call, inListOrder, refuse, Routes } from "../routing";
import { SandboxRecord, SandboxZone } from "../zone";
import { domainOf, shownName } from "./domains";

const NO_RECORD = "No record provided. Use the 'record' object to pass a DNS record.";
const Identity = z.object({ name: z.string(), type: z.string().toUpperCase(), value: z.string() });
const Row = Identity.extend({
  ttl: z
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});
const QUOTED = /"((?:[^"\\]|\\.)*)"/g;

const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const inPieces = (text: string) => (text.match(/.{1,255}/gsu) ?? [""]).map(quoted).join(" ");

function unquoted(value: string): string {
  if (value.replace(QUOTED, "").trim() !== "") return value;
  return [...value.matchAll(QUOTED)].map(([, piece = ""]) => piece.replace(/\\(.)/g, "$1")).join("");
}

function zoneOf(call: Call): SandboxZone {
  const { nameservers, zone } = domainOf(call);
  return nameservers ? refuse("DNS records not managed by mijn.host") : zone;
}

function shown(behaviour: Behaviour, record: SandboxRecord): SandboxRecord {
  const spell = record.type === "TXT" ? { bare: String, quoted, split: inPieces }[behaviour.txtForm] : String;
  return { ...record, name: shownName(behaviour, record.name), value: spell(record.value) };
}

const storedName = (zone: SandboxZone, name: string) => zone.fullName(name).replace(/[^.]*[^ -~][^.]*/g, domainToASCII);

function stored({ behaviour }: Call, zone: SandboxZone, { name, type, value, ttl }: SandboxRecord): SandboxRecord {
  const full = storedName(zone, name);
  if (!`.${full}`.endsWith(`.${zone.domain}.`)) refuse("The record name is outside the zone");
  const malformed = value === "" || (type === "A" && !isIPv4(value)) || (type === "AAAA" && !isIPv6(value));
  if (malformed || behaviour.refuseValues?.test(value)) refuse(`Invalid value for ${type} record ${full}`);
  const text = type === "TXT" && behaviour.txtForm !== "bare" ? unquoted(value) : value;
  return { name: full, type, value: text, ttl: Math.ceil(ttl / behaviour.ttlStep) * behaviour.ttlStep };
}

function commit({ behaviour }: Call, zone: SandboxZone, records: SandboxRecord[]): void {
  const aliased = new Set(records.filter(({ type }) => type === "CNAME").map(({ name }) => name));
  if (records.some(({ name, type }) => type !== "CNAME" && aliased.has(name)))
    refuse("A CNAME record cannot coexist with other records");
  if (behaviour.lagMs > 0) zone.history.push({ until: Date.now(), records: zone.records });
  if (behaviour.publishMs > 0)
    zone.unpublished.push({ until: Date.now() + behaviour.publishMs, records: zone.records });
  zone.records = [
    ...new Map(records.map((record) => [`${record.name} ${record.type} ${record.value}`, record])).values(),
  ];
}

function replaceAll(call: Call, zone: SandboxZone, rows: SandboxRecord[]): void {
  const own = ({ name, type }: SandboxRecord) =>
    type === "SOA" || (type === "NS" && zone.fullName(name) === zone.fullName("@"));
  if (rows.length === 0) refuse("No records provided");
  commit(
    call,
    zone,
    rows.filter((row) => !own(row)).map((row) => stored(call, zone, row)),
  );
}

function laggingRead({ behaviour, world }: Call, zone: SandboxZone): SandboxRecord[] {
  zone.history = zone.history.filter(({ until }) => until + behaviour.lagMs > Date.now());
  if (behaviour.lagForm === "fixed") return zone.history[0]?.records ?? zone.records;
  const draw = zone.history.length > 0 ? Math.floor(world.random() * zone.history.length * 2) : 0;
  return zone.history[draw]?.records ?? zone.records;
}

export const dnsRoutes: Routes = {
  "GET /domains/:domain/dns"(call) {
    const zone = zoneOf(call);
    return {
      domain: zone.domain,
      records: inListOrder(call.behaviour, laggingRead(call, zone)).map((record) => shown(call.behaviour, record)),
    };
  },

  "PUT /domains/:domain/dns": (call) =>
    replaceAll(call, zoneOf(call), bodyOf(call, { records: z.array(Row).default([]) }).records),

  "PATCH /domains/:domain/dns"(call) {
    const zone = zoneOf(call);
    const record = stored(call, zone, bodyOf(call, { record: Row }, NO_RECORD).record);
    const siblings = zone.find(record.name, record.type);
    const same = siblings.filter(({ value }) => value === record.value);
    const leaving = {
      "replace-all": siblings,
      "replace-one": same.length > 0 ? same : siblings.slice(0, 1),
      append: same,
    }[call.behaviour.patch];
    commit(call, zone, [...zone.records.filter((each) => !leaving.includes(each)), record]);
  },

  "DELETE /domains/:domain/dns"(call) {
    const zone = zoneOf(call);
    const { name, type, value } = bodyOf(call, { record: Identity }, NO_RECORD).record;
    const leaving =
      zone.find(storedName(zone, name), type).find((record) => shown(call.behaviour, record).value === value) ??
      refuse("Record not found", 404);
    commit(
      call,
      zone,
      zone.records.filter((record) => record !== leaving),
    );
  },

  "GET /domains/:domain/dns/zone"(call) {
    const { domain, records } = zoneOf(call);
    const own = [
      `${domain}. 3600 IN SOA ns1.mijn.host. hostmaster.${domain}. 1 3600 600 604800 900`,
      `${domain}. 3600 IN NS ns1.mijn.host.`,
    ];
    const lines = records.map(
      ({ name, ttl, type, value }) => `${name} ${ttl} IN ${type} ${type === "TXT" ? inPieces(value) : value}`,
    );
    return { zone: [...own, ...lines, ""].join("\n") };
  },

  "PUT /domains/:domain/dns/zone"(call) {
    const lines = bodyOf(call, { zone: z.string() })
      .zone.split(/\r?\n/)
      .filter((line) => !/^\s*(;|$)/.test(line));
    const rows = lines.map((line) => {
      const [, name = "", ttl, type = "", value = ""] =
        /^(\S+)\s+(\d+)\s+IN\s+(\S+)\s+(.+)$/.exec(line) ?? refuse("Invalid zone line");
      return { name, type, ttl: Number(ttl), value: type === "TXT" ? unquoted(value) : value };
    });
    replaceAll(call, zoneOf(call), rows);
  },
};
