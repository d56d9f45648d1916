// Who in this stack owns what in a zone.
import { createHash } from "node:crypto";
import { fullName, matchesPattern } from "../dns/names";
import { clash, RecordSet, setKey, SetName } from "../dns/record-set";
import { valueMeaning } from "../dns/values";
import { Zone } from "../dns/zone";
import { perAccount } from "../api/sharing";
import { Context, Refusal } from "../framework/lifecycle";

interface Declared extends Partial<RecordSet> {
  domain?: string;
  shared?: boolean;
}

const setClaim = (domain: string, set: SetName) => `${setKey(set)} in ${domain}`;
const valueClaim = (domain: string, set: SetName, value: string) =>
  `${setClaim(domain, set)}, value ${createHash("sha256").update(value).digest("hex").slice(0, 12)}`;

/** What a DnsRecord's inputs or state stand for. State may hold values that no program could declare. */
export function ownedSet({ domain = "", name = "", type = "", values = [] }: Declared): RecordSet {
  return {
    name: fullName(name, domain),
    type,
    values: [...new Set(values.map((value) => valueMeaning(type, value, domain)))],
  };
}

export function claimsOf(record: Declared): string[] {
  const { domain, name, type, shared } = record;
  if (domain === undefined || name === undefined || type === undefined) return [];
  const set = ownedSet(record);
  return shared ? set.values.map((value) => valueClaim(domain, set, value)) : [setClaim(domain, set)];
}

/** The values of this set that a resource of the program still owns. */
export function claimedValues({ api, claims }: Context, domain: string, set: RecordSet): string[] {
  if (claims.has(setClaim(domain, set)) || declarations(api, domain).zone?.declares(set)) return set.values;
  return set.values.filter((value) => claims.has(valueClaim(domain, set, value)));
}

/** The values of this set that their owner is giving up in this run. */
export function releasedValues({ claims }: Context, zone: Zone, set: SetName): string[] {
  const owner = claims.releasedBy(setClaim(zone.domain, set));
  const owned = owner ? ownedSet(owner).values : [];
  return zone
    .valuesOf(set)
    .filter((value) => owned.includes(value) || claims.releasedBy(valueClaim(zone.domain, set, value)));
}

export interface DeclaredZone {
  declares(set: SetName): boolean;
  ignores(set: SetName): boolean;
}

export function declaredZone(
  domain: string,
  sets: SetName[],
  ignoreRecords: { name: string; type?: string }[] = [],
): DeclaredZone {
  const keys = new Set(sets.map(setKey));
  const patterns = ignoreRecords.map(({ name, type }) => ({ name: fullName(name, domain), type }));
  return {
    declares: (set) => keys.has(setKey(set)),
    ignores: (set) =>
      !keys.has(setKey(set)) &&
      patterns.some(({ name, type = "*" }) => (type === "*" || type === set.type) && matchesPattern(set.name, name)),
  };
}

interface Declarations {
  zone?: DeclaredZone;
  records: (SetName & { shared: boolean })[];
}

const byDomain = perAccount(() => new Map<string, Declarations>());

function declarations(api: Context["api"], domain: string): Declarations {
  const found = byDomain(api).get(domain) ?? { records: [] };
  byDomain(api).set(domain, found);
  return found;
}

function refuseFight(zone: DeclaredZone | undefined, set: SetName): void {
  if (!zone || zone.ignores(set)) return;
  throw new Refusal(
    "",
    `${setKey(set)} is declared by a DnsRecord in a zone that a DnsZone owns, and the two would fight. Move it into the DnsZone, or list it in ignoreRecords.`,
  );
}

/** Notes a DnsRecord, and refuses it when another resource of the stack would undo it. */
export function refuseRivals({ api }: Context, record: Declared): void {
  const { zone, records } = declarations(api, record.domain ?? "");
  const set = { ...ownedSet(record), shared: record.shared === true };
  refuseFight(zone, set);
  for (const other of records) {
    if (clash(set, other))
      throw new Refusal(
        "type",
        `This stack declares both ${setKey(set)} and ${setKey(other)}, and a CNAME must stand alone. Remove one.`,
      );
    if (setKey(set) === setKey(other) && set.shared !== other.shared)
      throw new Refusal(
        "shared",
        `This stack declares ${setKey(set)} both whole and shared. Set shared: true on both, or merge them.`,
      );
  }
  records.push(set);
}

/** Notes a DnsZone, and refuses it when it would undo a DnsRecord of the stack. */
export function refuseRivalRecords({ api }: Context, domain: string, zone: DeclaredZone): void {
  const found = declarations(api, domain);
  found.zone = zone;
  for (const set of found.records) refuseFight(zone, set);
}
