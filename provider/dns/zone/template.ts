// A template's records. It has no zone yet, so its names are relative, and so is a host name of one label.
import { asciiName } from "../../api/names";
import { DnsTemplateRow } from "../../api/types";
import { asSet } from "../../framework/resource/input-types";
import { MijnHostError } from "../../shared/errors";
import { setOf } from "../records/declared-record";
import { fullName, isWithin, relativeName } from "../records/names";
import { mergeSets, parseSet, RecordSet, setKey, SetName } from "../records/record-set";
import { endsInHost, templateValue, valueMeaning } from "../records/values";
import { scanStatements } from "../zonefile/lines";
import { parseZonefile } from "../zonefile/parse";

/** Names are resolved against this zone. */
export const ANY_ZONE = "template.invalid";
export const MOST_SETS = 1000;

export interface DeclaredTemplate {
  records?: readonly RecordSet[];
  zonefile?: string;
}

const canonical = (set: RecordSet): RecordSet => ({ ...setOf({ ...set, domain: ANY_ZONE }), ttl: set.ttl });

export const parseSets = (records: readonly RecordSet[]): RecordSet[] =>
  mergeSets(
    records.map((set) => parseSet(set, ANY_ZONE)),
    ANY_ZONE,
  );

/** Several items can hold values of one set, which has one TTL. */
function withSharedTtls(sets: readonly RecordSet[]): RecordSet[] {
  const ttls = new Map(
    sets.flatMap((set) => (set.ttl === undefined ? [] : [[setKey(canonical(set)), set.ttl] as const])),
  );
  return sets.map((set) => ({ ...set, ttl: set.ttl ?? ttls.get(setKey(canonical(set))) }));
}

export const meaningOf = (sets: readonly RecordSet[]): string[] =>
  asSet(
    withSharedTtls(sets)
      .map(canonical)
      .flatMap(({ name, type, values, ttl }) => values.map((value) => [name, type, value, ttl])),
  );

/** The zone that the text is for, if its start says so with $ORIGIN or an SOA record. */
export function originOf(zonefile: string): string {
  let origin = "";
  for (const { words } of scanStatements(zonefile)) {
    const [first = "", ...rest] = words.map(({ text }) => text);
    if (/^\$ORIGIN$/i.test(first)) origin = asciiName(rest[0] ?? "");
    if (first === "" || first.startsWith("$")) continue;
    const isSoa = rest.some((word) => /^SOA$/i.test(word));
    return (isSoa && (first.endsWith(".") || !origin) && first !== "@" ? asciiName(first) : origin) || ANY_ZONE;
  }
  return ANY_ZONE;
}

const NEEDS_ORIGIN = "Start the text with a line such as `$ORIGIN example.com.`, so that the template knows its zone.";

function relativeValue(type: string, value: string): string {
  const at = value.lastIndexOf(" ") + 1;
  const host = value.slice(at, -1);
  if (!endsInHost(type) || !isWithin(host, ANY_ZONE)) return value;
  const label = relativeName(host, ANY_ZONE);
  if (label.includes(".")) throw new MijnHostError(`zonefile has the relative host name ${label}. ${NEEDS_ORIGIN}`);
  return value.slice(0, at) + label;
}

function setsInText(zonefile: string): RecordSet[] {
  const origin = originOf(zonefile);
  try {
    return parseZonefile(zonefile, origin).sets.map(({ name, type, values, ttl }) => ({
      name: name.slice(0, -origin.length - 1) || "@",
      type,
      values: values.map((value) => relativeValue(type, value)),
      ttl,
    }));
  } catch (error) {
    const isOutside = error instanceof MijnHostError && error.message.includes(`lies outside ${ANY_ZONE}`);
    throw isOutside
      ? new MijnHostError(error.message.replace(/lies outside .*/, `is a full name. ${NEEDS_ORIGIN}`))
      : error;
  }
}

export function proxiedIn({ zonefile = "" }: DeclaredTemplate): SetName[] {
  const origin = originOf(zonefile);
  return parseZonefile(zonefile, origin).proxied.map(({ name, type }) => ({
    name: name.slice(0, -origin.length) + ANY_ZONE,
    type,
  }));
}

/** Undefined while they are not known. */
export const setsOf = ({ records, zonefile }: DeclaredTemplate): readonly RecordSet[] | undefined =>
  zonefile === undefined ? records : setsInText(zonefile);

/** Host names go as they are written, since a lone label must stay relative. An MX priority has its own field here. */
export function toRows(sets: readonly RecordSet[]): DnsTemplateRow[] {
  return withSharedTtls(sets).flatMap(({ name, type, values, ttl }) =>
    values.map((given) => {
      const value = templateValue(type, given);
      const [, priority, target] = (type === "MX" && /^(\d+)\s+(.+)$/.exec(value)) || [];
      return {
        name: relativeName(fullName(name, ANY_ZONE), ANY_ZONE).replace(/^@$/, ""),
        type,
        value: target ?? value,
        ttl,
        priority: priority === undefined ? undefined : Number(priority),
      };
    }),
  );
}

/** The API's rows as sets. A TTL that `declared` omits, or that the API does not show, is not compared. */
export function fromRows(rows: DnsTemplateRow[], declared: readonly RecordSet[] = []) {
  const ttls = new Map(withSharedTtls(declared).map((set) => [setKey(canonical(set)), set.ttl]));
  const sets = new Map<string, RecordSet & { values: string[] }>();
  for (const row of rows) {
    const fresh = { name: row.name || "@", type: row.type.toUpperCase(), values: [] as string[] };
    const key = setKey(canonical(fresh));
    const isOmitted = ttls.has(key) && ttls.get(key) === undefined;
    const set = sets.get(key) ?? { ...fresh, ttl: isOmitted ? undefined : (row.ttl ?? ttls.get(key)) };
    const value = set.type === "MX" && row.priority !== undefined ? `${row.priority} ${row.value}` : row.value;
    set.values.push(valueMeaning(set.type, value, ""));
    sets.set(key, set);
  }
  return [...sets.values()];
}
