// What the DNS resources of a program declare, and which of them would undo each other.
import { IgnorePattern, ignoreMatcher } from "../../dns/ignore";
import { fullName } from "../../dns/names";
import { clash, isHostsOwn, mergeSets, parseSet, RecordSet, setKey, SetName } from "../../dns/record-set";
import { declaredMeaning } from "../../dns/values";
import { ParsedZone, parseZonefile } from "../../dns/zonefile";
import { Claims, Holder, Rival, rivalsFor } from "../../framework/claims";

export interface DeclaredRecord extends Partial<RecordSet> {
  domain?: string;
  shared?: boolean;
}

export interface DeclaredZone {
  domain?: string;
  records?: RecordSet[];
  zonefile?: string;
  ignoreRecords?: IgnorePattern[];
}

export const zoneClaim = (domain: string): string => `the zone ${domain}`;
export const recordsClaim = (domain: string): string => `records in ${domain}`;
export const nameClaim = ({ domain = "", name = "" }: DeclaredRecord): string =>
  `${fullName(name, domain)} in ${domain}`;

export const isPlaced = ({ domain, name, type }: DeclaredRecord): boolean => ![domain, name, type].includes(undefined);

/** The set in its canonical spelling. State may hold values that no program could declare. */
export function setOf({ domain = "", name = "", type = "", values = [] }: DeclaredRecord): RecordSet {
  return {
    name: fullName(name, domain),
    type,
    values: [...new Set(values.map((value) => declaredMeaning(type, value, domain)))],
  };
}

function parse({ domain = "", records = [], zonefile }: DeclaredZone): ParsedZone {
  if (zonefile !== undefined) return parseZonefile(zonefile, domain);
  const hosts = (set: RecordSet) => isHostsOwn({ ...set, name: fullName(set.name, domain) }, domain);
  return {
    sets: mergeSets(
      records.filter((set) => !hosts(set)).map((set) => parseSet(set, domain)),
      domain,
    ),
    notices: records.filter(hosts).map(({ type }) => `the apex ${type} record is mijn.host's and is left out`),
  };
}

export interface ZoneDeclaration extends ParsedZone {
  valuesOf(set: SetName): string[] | undefined;
  /** Whether an undeclared set is somebody else's. */
  ignores: (set: SetName) => boolean;
}

// Parsing a large zone is slow, and each of the stack's records asks again.
const parsed = new WeakMap<DeclaredZone, ZoneDeclaration>();

export function declarationOf(zone: DeclaredZone): ZoneDeclaration {
  const known = parsed.get(zone);
  if (known) return known;
  const { sets, notices } = parse(zone);
  const values = new Map(sets.map((set) => [setKey(set), set.values]));
  const ignored = ignoreMatcher(zone.domain ?? "", zone.ignoreRecords);
  const declaration = {
    sets,
    notices,
    valuesOf: (set: SetName) => values.get(setKey(set)),
    ignores: (set: SetName) => !values.has(setKey(set)) && ignored.set(set),
  };
  parsed.set(zone, declaration);
  return declaration;
}

/** Undefined for a zone that cannot be read, which its own check reports. */
export function readableDeclaration(zone: DeclaredZone): ZoneDeclaration | undefined {
  try {
    return declarationOf(zone);
  } catch {
    return undefined;
  }
}

const fight = (set: SetName) =>
  `${setKey(set)} is declared by a DnsRecord in a zone that a DnsZone owns, and the two would fight. Move it into the DnsZone, or list it in ignoreRecords.`;

function conflict(record: DeclaredRecord, { name, inputs }: Holder): string | undefined {
  const [set, other] = [setOf(record), setOf(inputs)];
  if (!isPlaced(inputs) || set.name !== other.name) return undefined;
  if (clash(set, other))
    return `This stack declares both ${setKey(set)} and ${setKey(other)}, and a CNAME must stand alone. Remove one.`;
  if (set.type !== other.type) return undefined;
  if (!record.shared !== !inputs.shared)
    return `This stack declares ${setKey(set)} both whole and shared. Set shared: true on both, or merge them.`;
  if (record.shared && !set.values.some((value) => other.values.includes(value))) return undefined;
  return `The ${name} already declares ${record.shared ? "a value of " : ""}${setKey(set)}, and the two would undo each other. Merge them, or remove one.`;
}

export function rivalsOfRecord(claims: Claims, record: DeclaredRecord): Rival[] {
  if (!isPlaced(record)) return [];
  const set = setOf(record);
  const zones = claims
    .holders(zoneClaim(record.domain as string))
    .filter(({ step, inputs }) => step !== "get" && readableDeclaration(inputs)?.ignores(set) === false);
  return [
    ...zones.map((holder) => ({ holder, reason: fight(set) })),
    ...claims.holders(nameClaim(record)).flatMap((holder) => {
      const reason = conflict(record, holder);
      return reason ? [{ holder, reason }] : [];
    }),
  ];
}

export function rivalsOfZone(claims: Claims, zone: DeclaredZone): Rival[] {
  if (zone.domain === undefined) return [];
  const records = claims
    .holders(recordsClaim(zone.domain))
    .filter(({ inputs }) => isPlaced(inputs) && readableDeclaration(zone)?.ignores(setOf(inputs)) === false);
  return [
    ...rivalsFor(claims, zoneClaim(zone.domain)),
    ...records.map((holder) => ({ holder, reason: fight(setOf(holder.inputs)) })),
  ];
}

/** The values of a set that the program's resources declare, or look at with `get`. */
export function declaredValues(claims: Claims, record: DeclaredRecord): string[] {
  const set = setOf(record);
  return rivalsOfRecord(claims, { ...record, shared: false }).flatMap(({ holder: { resource, inputs } }) => {
    if (resource.kind === "DnsZone") return declarationOf(inputs).valuesOf(set) ?? [];
    return inputs.type === set.type ? setOf(inputs).values : [];
  });
}
