// A refresh of a DnsZone. Drift shows in `records` or `zonefile` itself, so that ignoreChanges can keep it.
import { declarationOf as declarationOfLive } from "../../dns/declarable";
import { Edit, needsNewTtl } from "../../dns/edits";
import { fullName, relativeName } from "../../dns/names";
import { RecordSet, setKey } from "../../dns/record-set";
import { describeEdits, unlessZoneGone, zoneReader } from "../../dns/steps";
import { quote, unquote } from "../../dns/text-values";
import { Zone } from "../../dns/zone";
import { Context } from "../../framework/context";
import { sameMeaning } from "../../framework/field";
import { announce } from "../../framework/plan";
import { outputsOf } from "../../framework/state";
import { declarationOf, DeclaredZone } from "./declarations";
import { editsToward, ZoneState } from "./zone-plan";

/** The set as it is now, as far as the edit that would mend it is concerned. */
function liveSet(zone: Zone, edit: Edit): RecordSet {
  const live = zone.get(edit);
  const managed = new Set([...edit.present, ...edit.absent]);
  const moved = needsNewTtl(zone, edit) ? live?.rows.find(({ ttl }) => ttl !== edit.ttl)?.ttl : edit.ttl;
  const values = zone.valuesOf(edit).filter((value) => managed.has(value));
  return { name: edit.name, type: edit.type, values, ttl: edit.present.length > 0 ? moved : live?.ttl || undefined };
}

function zoneText(sets: RecordSet[]): string {
  // A line without a TTL would take that of the line before.
  const ordered = [...sets.filter(({ ttl }) => ttl === undefined), ...sets.filter(({ ttl }) => ttl !== undefined)];
  const line = ({ name, ttl, type }: RecordSet, value: string) =>
    `${name}. ${ttl === undefined ? "" : `${ttl} `}IN ${type} ${type === "TXT" ? quote(unquote(value) ?? value) : value}\n`;
  return ordered.flatMap((set) => set.values.map((value) => line(set, value))).join("");
}

/** The declaration that these edits would leave nothing to do for. */
function asFound(declared: DeclaredZone, zone: Zone, edits: Edit[]): Pick<DeclaredZone, "records" | "zonefile"> {
  const edited = new Set(edits.map(setKey));
  const found = edits.map((edit) => liveSet(zone, edit)).filter(({ values }) => values.length > 0);
  if (!declared.records)
    return {
      zonefile: zoneText([...declarationOf(declared).sets.filter((set) => !edited.has(setKey(set))), ...found]),
    };
  const kept = declared.records.filter((set) => !edited.has(setKey({ ...set, name: fullName(set.name, zone.domain) })));
  return { records: [...kept, ...found.map((set) => ({ ...set, name: relativeName(set.name, zone.domain) }))] };
}

export async function readZone(context: Context, state: ZoneState): Promise<boolean> {
  const { declared, observed } = state;
  const reader = zoneReader(context, declared.domain as string);
  const view = await unlessZoneGone(reader.viewShowing(({ isEmpty }) => !isEmpty));
  if (!view) return false;
  if (declared.records === undefined && declared.zonefile === undefined) {
    const zone = await reader.base();
    Object.assign(observed, declarationOfLive(zone), { currentRecords: zone.toRecords() });
    return true;
  }
  const declaration = declarationOf(declared);
  const editsFor = await editsToward(context, declaration, state, view);
  const zone = await reader.viewShowing((read) => editsFor(read).length === 0);
  const edits = editsFor(zone);
  const before = outputsOf(state);
  const found = edits.length > 0 ? asFound(declared, zone, edits) : {};
  Object.assign(observed, { records: undefined, zonefile: undefined, ...found, currentRecords: zone.toRecords() });
  const isNews = (key: string) => !sameMeaning(context.resource.inputs, key, before, outputsOf(state));
  if (Object.keys(found).some(isNews)) {
    const isOurs = () => false;
    const says = `${zone.domain} was changed from outside. To undo that, the next update will make these changes.`;
    announce(context, [
      { says },
      ...describeEdits(zone, edits, { isOurs, secret: context.isSecret("records", "zonefile") }),
    ]);
  }
  return true;
}
