// What the inputs of a DnsZone declare and ignore.
import { ZoneRow } from "../../api/types";
import { fullName } from "../../dns/records/names";
import { indexOf, setsIn } from "../../dns/records/record-index";
import { isHostsOwn, mergeSets, parseSet, RecordSet, setKey, SetName } from "../../dns/records/record-set";
import { isSigningType } from "../../dns/records/record-types";
import { ignoreMatcher, IgnorePattern } from "../../dns/zone/ignore";
import { ParsedZone, parseZonefile, ZoneFile } from "../../dns/zonefile/parse";
import { ZoneContents, ZoneInProgram } from "../../facts/declared-records";
import { RemoteObject, remoteObject } from "../../framework/program/remote-object";
import { Props, RecordIndex } from "../../framework/resource/field";
import { hasUnknown } from "../../framework/resource/inputs";
import { unlessInvalid } from "../../shared/errors";
import { memoized } from "../../shared/memoized";

export interface DeclaredZone {
  domain?: string;
  records?: readonly RecordSet[];
  zonefile?: string;
  ignoreRecords?: readonly IgnorePattern[];
  undeclaredRecords?: string;
}

interface Contents extends ParsedZone, Pick<ZoneFile, "ambiguous">, Pick<ZoneContents, "valuesOf" | "typesAt"> {
  domain: string;
  /** The rows of `mijnhost:keep` comments, with canonical names. */
  kept: ZoneRow[];
}

export type ZoneDeclaration = Contents & ZoneContents;

const leftOut = ({ type }: SetName) =>
  isSigningType(type)
    ? `the ${type} record is made by whoever signs the zone, and is left out`
    : `the ${type === "NS" ? "apex NS" : type} record is mijn.host's and is left out`;

function parseRecords(records: readonly RecordSet[], domain: string): Omit<ZoneFile, "rows"> {
  const hosts = new Set(
    records.filter((set) => isHostsOwn({ type: set.type, name: fullName(set.name, domain) }, domain)),
  );
  const sets = records.filter((set) => !hosts.has(set)).map((set) => parseSet(set, domain));
  return {
    sets: mergeSets(sets, domain),
    notices: [...new Set([...hosts].map(leftOut))],
    kept: [],
    proxied: [],
    ambiguous: [],
  };
}

function parse({ domain = "", records = [], zonefile }: DeclaredZone): Contents {
  const { sets, notices, kept, proxied, ambiguous } =
    zonefile === undefined ? parseRecords(records, domain) : parseZonefile(zonefile, domain);
  const values = new Map(sets.map((set) => [setKey(set), set.values]));
  const types = new Map<string, string[]>();
  for (const { name, type } of sets) types.set(name, [...(types.get(name) ?? []), type]);
  return {
    domain,
    sets,
    notices,
    proxied,
    ambiguous,
    kept: kept.map((row) => ({ ...row, name: `${fullName(row.name, domain)}.`, type: row.type.toUpperCase() })),
    valuesOf: (set) => values.get(setKey(set)),
    typesAt: (name) => types.get(name) ?? [],
  };
}

// Parsing a large zone is slow. One call meets the same records in several copies of its inputs, and each of the stack's
// DnsRecords asks again.
const byInputs = new WeakMap<DeclaredZone, ZoneDeclaration>();
const contentsOf = memoized((json) => parse(JSON.parse(json) as DeclaredZone));

export function declarationOf(zone: DeclaredZone): ZoneDeclaration {
  const known = byInputs.get(zone);
  if (known) return known;
  const contents = contentsOf(JSON.stringify({ domain: zone.domain, records: zone.records, zonefile: zone.zonefile }));
  const { domain, kept, valuesOf } = contents;
  const patterns = zone.ignoreRecords ?? [];
  const withValue = patterns.filter(({ value }) => value !== undefined);
  const keptSets = new Set(kept.map(({ name, type }) => setKey({ name: fullName(name, domain), type })));
  const sets = ignoreMatcher(domain, patterns);
  const partly = ignoreMatcher(
    domain,
    withValue.map(({ name, type }) => ({ name, type })),
  );
  const ignores = (set: SetName) => !valuesOf(set) && (keptSets.has(setKey(set)) || sets.set(set));
  const declaration = {
    ...contents,
    ignores,
    ignoresValue: ignoreMatcher(domain, withValue).value,
    mayIgnore: (set: SetName) => ignores(set) || partly.set(set),
  };
  byInputs.set(zone, declaration);
  return declaration;
}

/** Undefined for a zone that cannot be read, which its own check reports. */
export const readableDeclaration = (zone: DeclaredZone) => unlessInvalid(() => declarationOf(zone));

export function indexZone(inputs: Props): RecordIndex | undefined {
  const { domain, records, zonefile } = inputs;
  if (typeof domain !== "string" || hasUnknown([domain, zonefile])) return undefined;
  const parsed = typeof zonefile === "string" ? readableDeclaration({ domain, zonefile })?.sets : undefined;
  const sets = parsed?.map((set) => ({ ...set, name: `${set.name}.` })) ?? setsIn(records);
  return sets && indexOf(sets, domain);
}

export const zoneObject = (domain: string): RemoteObject => remoteObject("zone", [domain], `the zone ${domain}`);

export const zoneInProgram = (inputs: DeclaredZone): ZoneInProgram => ({
  contents: () => readableDeclaration(inputs),
  keepsUndeclared: inputs.undeclaredRecords === "keep",
});
