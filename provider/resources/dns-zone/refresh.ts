// A refresh of a DnsZone. Drift shows in `records` or `zonefile` itself, so that ignoreChanges can keep it.
import { fullName, relativeName } from "../../dns/records/names";
import { RecordSet, setKey } from "../../dns/records/record-set";
import { afterRefresh, readingOfUnhosted, readZone } from "../../dns/steps/zones";
import { inputsThatKeep } from "../../dns/zone/declarable";
import { Edit, removals } from "../../dns/zone/edits";
import { otherTtl } from "../../dns/zone/whole-zone";
import { Zone } from "../../dns/zone/zone";
import { keptComment } from "../../dns/zonefile/kept-rows";
import { rowText } from "../../dns/zonefile/row-text";
import { Context } from "../../framework/resource/context";
import { sameValue } from "../../framework/resource/field";
import { declarationOf, DeclaredZone } from "./declaration";
import { editsToward } from "./edits";
import { Inputs, ZoneState } from "./fields";
import { recordsWithout } from "./ignored-rows";

/** The live set, with only the values that this edit names. A value that the zone spares must not enter its inputs. */
function liveSet(zone: Zone, edit: Edit): RecordSet {
  const live = zone.get(edit);
  const managed = new Set([...edit.present, ...edit.absent]);
  const values = zone.valuesOf(edit).filter((value) => managed.has(value));
  const moved = otherTtl(zone, { ...edit, values }) ?? edit.ttl;
  return { name: edit.name, type: edit.type, values, ttl: edit.present.length > 0 ? moved : live?.ttl || undefined };
}

function linesOf(sets: RecordSet[]): string[] {
  // A line without a TTL would take that of the line before.
  const ordered = [...sets.filter(({ ttl }) => ttl === undefined), ...sets.filter(({ ttl }) => ttl !== undefined)];
  return ordered.flatMap((set) => set.values.map((value) => rowText({ ...set, value })));
}

/** The inputs rewritten to match the live zone, so that Pulumi shows drift as a diff of `records` or `zonefile`. */
function asFound(declared: DeclaredZone, zone: Zone, edits: Edit[]): Pick<DeclaredZone, "records" | "zonefile"> {
  const edited = new Set(edits.map(setKey));
  const found = edits.map((edit) => liveSet(zone, edit)).filter(({ values }) => values.length > 0);
  if (!declared.records) {
    const { sets, kept } = declarationOf(declared);
    const lines = linesOf([...sets.filter((set) => !edited.has(setKey(set))), ...found]);
    return { zonefile: [...lines, ...kept.map(keptComment), ""].join("\n") };
  }
  // A set that has gained values is spelt `www.example.com.`, where a user who pastes it writes `www`. By that,
  // `followsDrift` tells the two apart.
  const grown = new Set(edits.filter((edit) => removals(zone, edit).length > 0).map(setKey));
  const nameOf = (set: RecordSet) => (grown.has(setKey(set)) ? `${set.name}.` : relativeName(set.name, zone.domain));
  const same = declared.records.filter((set) => !edited.has(setKey({ ...set, name: fullName(set.name, zone.domain) })));
  return { records: [...same, ...found.map((set) => ({ ...set, name: nameOf(set) }))] };
}

/**
 * Whether the program has taken over what a refresh found. That is no diff, but only an update can save that those rows are
 * now declared. Under ignoreChanges the input is the refresh's own spelling, and the program has declared nothing.
 */
export const followsDrift = (inputs: Partial<Inputs>, { observed }: ZoneState): boolean =>
  inputs.undeclaredRecords !== "remove" &&
  (["records", "zonefile"] as const).some(
    (key) => observed[key] !== undefined && !sameValue(observed[key], inputs[key]),
  );

export async function read(context: Context<ZoneState>, isLookUp: boolean) {
  const { declared, owned } = context.state;
  const domain = declared.domain as string;
  const result = await readZone(context, domain, async (reader) => {
    const view = await reader.viewShowing(({ isEmpty }) => !isEmpty);
    if (isLookUp) return reader.base().then((zone) => ({ zone, found: inputsThatKeep(zone) }));
    const editsFor = await editsToward(context, declared, view);
    const zone = await reader.viewShowing((each) => editsFor(each).length === 0);
    const edits = editsFor(zone);
    return { zone, found: edits.length > 0 ? asFound(declared, zone, edits) : {} };
  });
  if (result instanceof Error) return readingOfUnhosted(domain, result, isLookUp);
  const { zone, found } = result;
  const seen = {
    records: undefined,
    zonefile: undefined,
    ...found,
    currentRecords: recordsWithout(zone, owned.formerlyIgnored),
  };
  return { owned: afterRefresh(zone, owned), seen };
}
