// What `mijnhost zone check --live` adds.
import { asciiName } from "../../provider/api/names";
import { DnssecDs } from "../../provider/api/types";
import { lookupsOf, MOST_LOOKUPS } from "../../provider/dns/checks/spf";
import { LiveDns } from "../../provider/dns/live";
import { canLookUp } from "../../provider/dns/live/answers";
import { hostsOf, KeySet, presentKeys, visibleDs } from "../../provider/dns/live/delegation";
import { standsFor } from "../../provider/dns/records/dnssec";
import { isDnsName, isWithin } from "../../provider/dns/records/names";
import { setKey, SetName } from "../../provider/dns/records/record-set";
import { isSpf } from "../../provider/dns/records/values";
import { differences } from "../../provider/dns/zone/differences";
import { ScannedZone } from "../../provider/dns/zonefile/parse";
import { MijnHostError } from "../../provider/shared/errors";
import {
  CAN_MISS_NAMES,
  connectDns,
  describeBinary,
  describeUnanswered,
  describeUnsupported,
  readServedZone,
} from "./served";

/** Includes can go round in a circle. */
const MOST_COUNTED = 50;
const MOST_SPF_VALUES = 20;
const MOST_NAMES_TRIED = 200;

export interface Remark {
  /** Absent for one about something that the file lacks. */
  line?: number;
  level: "error" | "warning" | "notice";
  message: string;
  /** A set in another zone. If DNS shows it, the remark is dropped. */
  needs?: SetName;
}

/** What could not be checked is an error, so that it never passes for a sound zone. */
const unchecked = (message: string): Remark => ({ level: "error", message });

const TO_A_RESOLVER = "Set MIJNHOST_DNS_SERVER to a resolver, and run again.";

export async function checkDs(dns: LiveDns, domain: string): Promise<Remark[]> {
  const records = await visibleDs(dns, domain);
  if (!records) return [unchecked(`DNS did not show whether ${domain} has a DS record. ${TO_A_RESOLVER}`)];
  if (records.length === 0) return [];
  const hosts = (await hostsOf(dns, domain)) ?? [];
  const sets = await presentKeys(dns, domain, hosts);
  const tags = records.map(({ keytag }) => keytag).join(", ");
  if (sets.length === 0)
    return [
      unchecked(
        `DNS did not show whether the nameservers of ${domain} sign with the key ${tags} of its DS record. ${TO_A_RESOLVER}`,
      ),
    ];
  const fits = (ds: DnssecDs, { signing }: KeySet) => signing.some((key) => standsFor(ds, key, domain));
  const unfit = records.filter((ds) => !sets.some((set) => fits(ds, set)));
  const isDown = unfit.length === records.length;
  const failing = isDown ? [] : sets.filter((set) => !records.some((ds) => fits(ds, set)));
  return [
    ...unfit.map(({ keytag }): Remark => ({
      level: isDown ? "error" : "warning",
      message: `the DS record for the key ${keytag} fits no key that the nameservers sign with${isDown ? `, so ${domain} is down for validating resolvers` : ""}. Have the registrar remove it.`,
    })),
    ...failing.map(({ server }): Remark => ({
      level: "error",
      message: `${server} signs ${domain} with no key that a DS record fits, so validating resolvers refuse its answers. Have the DNS host mend that.`,
    })),
    ...(await dns.nameserversNamed(hosts))
      .filter(({ name }) => sets[0]?.server !== dns.resolver.name && !sets.some(({ server }) => server === name))
      .map(({ name }) => unchecked(`${name} did not show its keys for ${domain}. Check that it serves the zone.`)),
    {
      level: "notice",
      message: `${domain} has a DS record. Turn DNSSEC off, and wait, before its nameservers change.`,
    },
  ];
}

/** Names in the zone are read from the file, and all others from DNS. */
async function countLookups(dns: LiveDns, zone: ScannedZone, domain: string, value: string) {
  const queue = lookupsOf(value);
  const unread: string[] = [];
  let isUnanswered = false;
  for (const { name: term, rest } of queue) {
    if (queue.length > MOST_COUNTED) break;
    if (term !== "include" && term !== "redirect") continue;
    const name = asciiName(rest.slice(1));
    const own = isWithin(name, domain) ? zone.sets.filter((set) => set.name === name) : undefined;
    const alias = own?.find(({ type }) => type === "CNAME")?.values[0]?.slice(0, -1);
    const inFile = own && !alias ? (own.find(({ type }) => type === "TXT")?.values ?? []) : undefined;
    const values = inFile ?? (isDnsName(name) ? await dns.lookUp(alias ?? name, "TXT") : undefined);
    isUnanswered ||= !values && isDnsName(name);
    const nested = values?.find((each) => isSpf("TXT", each));
    if (nested === undefined) unread.push(name);
    else queue.push(...lookupsOf(nested));
  }
  return { count: queue.length, unread, isUnanswered };
}

async function checkSpf(dns: LiveDns, zone: ScannedZone, domain: string): Promise<Remark[]> {
  const remarks: Remark[] = [];
  for (const row of zone.rows.filter(({ type, value }) => isSpf(type, value)).slice(0, MOST_SPF_VALUES)) {
    const { count, unread, isUnanswered } = await countLookups(dns, zone, domain, row.value);
    const isOver = count > MOST_LOOKUPS;
    const number =
      count > MOST_COUNTED ? `more than ${MOST_COUNTED}` : `${unread.length > 0 ? "at least " : ""}${count}`;
    remarks.push({
      line: row.line,
      level: isOver || isUnanswered ? "error" : unread.length > 0 ? "warning" : "notice",
      message: [
        `${setKey(row)} needs ${number} of the ${MOST_LOOKUPS} DNS look-ups that SPF allows.`,
        ...(isOver ? ["Remove senders that you no longer use."] : []),
        ...(unread.length > 0
          ? [`No SPF value ${isUnanswered ? "could be read" : "was found"} at ${unread.join(", ")}.`]
          : []),
      ].join(" "),
    });
  }
  return remarks;
}

/** After a move, these are the sets that did not arrive. */
async function checkServed(dns: LiveDns, sets: SetName[], lineOf: (set: SetName) => number | undefined) {
  const remarks: Remark[] = [];
  // A resolver answers for a delegation from the zone below it.
  for (const set of sets.filter(({ type }) => canLookUp(type) && type !== "NS").slice(0, MOST_NAMES_TRIED)) {
    const values = dns.isSilent ? undefined : await dns.lookUp(set.name, set.type);
    const line = lineOf(set);
    if (!values) remarks.push({ ...unchecked(`DNS did not show whether it serves ${setKey(set)}.`), line });
    else if (values.length === 0)
      remarks.push({ line, level: "warning", message: `${setKey(set)} is in the file, and DNS does not serve it.` });
  }
  return remarks;
}

async function compareWithScan(dns: LiveDns, zone: ScannedZone, domain: string): Promise<Remark[]> {
  const names = [...new Set(zone.sets.map(({ name }) => name))];
  const scan = await readServedZone(dns, domain, names.slice(0, MOST_NAMES_TRIED));
  const lineOf = (set: SetName) => zone.rows.find((row) => setKey(row) === setKey(set))?.line;
  const unseen = zone.sets.filter((set) => !scan.zone.get(set) && !scan.unsupported.includes(set.type));
  return [
    ...differences(scan.zone, zone.sets).map(({ set, values, isLost }): Remark => ({
      line: lineOf(set),
      level: "warning",
      message: `${setKey(set)} ${values.join(", ")} is served now, and would be ${isLost ? "lost. Add it, unless that is meant" : "changed"}.`,
    })),
    ...describeBinary(scan).map((message): Remark => ({ level: "warning", message })),
    ...(await checkServed(dns, unseen, lineOf)),
    ...[describeUnanswered(scan), describeUnsupported(scan)].flatMap((message) => (message ? unchecked(message) : [])),
    {
      level: "notice",
      message: `compared with the ${scan.zone.sets.length} record sets that a scan found${names.length > MOST_NAMES_TRIED ? `, which tried the file's first ${MOST_NAMES_TRIED} names` : ""}. ${CAN_MISS_NAMES}`,
    },
  ];
}

async function unlessMet(dns: LiveDns, remarks: Remark[]): Promise<Remark[]> {
  const met = new Set<Remark>();
  for (const remark of remarks.filter(({ needs }) => needs).slice(0, MOST_NAMES_TRIED)) {
    const { name, type } = remark.needs as SetName;
    const values = isDnsName(name) && !dns.isSilent ? await dns.lookUp(name, type) : undefined;
    if (values?.some((value) => /^v\s*=\s*DMARC1/i.test(value))) met.add(remark);
  }
  return remarks.filter((remark) => !met.has(remark));
}

/** `found` are the remarks on the file alone. */
export async function withLiveRemarks(found: Remark[], zone: ScannedZone, domain: string): Promise<Remark[]> {
  const dns = connectDns();
  // A domain that cannot be scanned may have a DS record that explains it.
  const compared = await compareWithScan(dns, zone, domain).catch((error: unknown) => {
    if (!(error instanceof MijnHostError) || dns.isSilent) throw error;
    return [unchecked(error.message)];
  });
  return [
    ...(await unlessMet(dns, found)),
    ...compared,
    ...(await checkDs(dns, domain)),
    ...(await checkSpf(dns, zone, domain)),
  ];
}
