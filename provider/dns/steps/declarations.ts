// What the DNS resources of a program declare, and which of them would undo each other.
import { Context, Holder } from "../../framework/resource/context";
import { fullName } from "../records/names";
import { clash, RecordSet, setKey, SetName } from "../records/record-set";
import { hasValidationName } from "../records/validation-rows";
import { declaredMeaning, valueMeaning } from "../records/values";
import { without } from "../zone/edits";
import { Zone } from "../zone/zone";
import { recordsClaim } from "./zones";

type Zones = typeof import("../../resources/dns-zone/declaration");
type DeclaredZone = Parameters<Zones["readableDeclaration"]>[0];

export interface DeclaredRecord extends Partial<RecordSet> {
  domain?: string;
  shared?: boolean;
}

export const zoneClaim = (domain: string): string => `the zone ${domain}`;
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

/** The set that state owns. A value in format 1 was sent as it was written, so it may be live without any cleaning. */
export function ownedSetOf(record: DeclaredRecord): RecordSet {
  const set = setOf(record);
  const asWritten = (record.values ?? []).map((value) => valueMeaning(set.type, value, record.domain ?? ""));
  return { ...set, values: [...new Set([...set.values, ...asWritten])] };
}

const readableDeclaration = (zone: DeclaredZone) =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a stack without a DnsZone need not load the parser
  (require("../../resources/dns-zone/declaration") as Zones).readableDeclaration(zone);

/** Whether the zone would remove or overwrite the record, or the record the zone's values. `before` is its last declaration. */
function fights(zone: DeclaredZone, record: DeclaredRecord, before?: DeclaredZone): boolean {
  const declaration = readableDeclaration(zone);
  const set = setOf(record);
  if (declaration?.typesAt(set.name).some((type) => clash(set, { name: set.name, type }))) return true;
  if (!declaration || declaration.ignores(set)) return false;
  const declared = declaration.valuesOf(set);
  if (declared && (!record.shared || set.values.some((value) => declared.includes(value)))) return true;
  // Values that are not known yet are judged when they are.
  if (declaration.mayIgnore(set) && set.values.every((value) => declaration.ignoresValue(set, value))) return false;
  if (zone.undeclaredRecords !== "keep") return true;
  // What the zone drops in this run, it removes.
  const dropped = before && readableDeclaration(before)?.valuesOf(set);
  return set.values.some((value) => dropped?.includes(value));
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

/** The program's other resources under this key, as far as this run has met them. */
const declaring = ({ claims, name }: Context, key: string) =>
  claims.holders(key, name).filter(({ step }) => step !== "get");

export function conflictsOfRecord(context: Context, record: DeclaredRecord): string[] {
  if (!isPlaced(record)) return [];
  const zones = declaring(context, zoneClaim(record.domain as string));
  if (zones.some(({ inputs, state }) => fights(inputs, record, state.declared))) return [fight(setOf(record))];
  return declaring(context, nameClaim(record)).flatMap((holder) => conflict(record, holder) ?? []);
}

export const conflictsOfZone = (context: Context, zone: DeclaredZone): string[] =>
  declaring(context, recordsClaim(zone.domain ?? ""))
    .filter(({ inputs }) => isPlaced(inputs) && fights(zone, inputs))
    .map(({ inputs }) => fight(setOf(inputs)));

/** The values of a set that the program's other DnsRecords declare. */
export const recordValuesAt = (context: Context, domain: string, { name, type }: SetName): string[] =>
  declaring(context, nameClaim({ domain, name: `${name}.` })).flatMap(({ inputs }) =>
    inputs.type === type && setOf(inputs).name === name ? setOf(inputs).values : [],
  );

/** Also those of its DnsZone. */
export const declaredValues = (context: Context, domain: string, set: SetName): string[] => [
  ...recordValuesAt(context, domain, set),
  ...declaring(context, zoneClaim(domain)).flatMap(({ inputs }) => readableDeclaration(inputs)?.valuesOf(set) ?? []),
];

/** The values of a set once the resources that this run has met so far are done. Those that are not known yet are left out. */
export function valuesAfterRun(context: Context, zone: Zone, set: SetName): string[] {
  const changing = (key: string) => declaring(context, key).filter(({ step }) => step === "change");
  let values = zone.valuesOf(set);
  for (const { inputs, state } of changing(zoneClaim(zone.domain))) {
    const declaration = readableDeclaration(inputs);
    const keeps = inputs.undeclaredRecords === "keep" || declaration?.mayIgnore(set) || hasValidationName(set);
    const dropped = keeps ? (readableDeclaration(state.declared)?.valuesOf(set) ?? []) : values;
    values = [...without(values, dropped), ...(declaration?.valuesOf(set) ?? [])];
  }
  for (const { inputs, state } of changing(nameClaim({ domain: zone.domain, name: `${set.name}.` }))) {
    if (!isPlaced(inputs) || setKey(setOf(inputs)) !== setKey(set)) continue;
    values = [...without(values, inputs.shared ? setOf(state.declared).values : values), ...setOf(inputs).values];
  }
  return [...new Set(values)];
}
