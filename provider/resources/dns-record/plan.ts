import { excerpt, fullName } from "../../dns/records/names";
import { declaredRecords } from "../../dns/records/record-objects";
import { checkSet, parseSet, RecordSet, setKey, SetName } from "../../dns/records/record-set";
import { roundedTtl, withStoredTtl } from "../../dns/records/rounded-ttls";
import { declaredValues } from "../../dns/steps/declarations";
import { describeEdits, describeUnknownSet } from "../../dns/steps/lines";
import { planPublication, toPublish } from "../../dns/steps/publication";
import { expectWritesOf, needsAdopt, zoneToPlanOn, zoneWrite } from "../../dns/steps/zones";
import { Edit, removal, without } from "../../dns/zone/edits";
import { Zone } from "../../dns/zone/zone";
import { nameInZone, OwnedRecordFact } from "../../facts/declared-records";
import { isSwitching } from "../../facts/domain";
import { whoseObject } from "../../framework/resource/context";
import { isRefused, note, Patch, Plan, refuse, Sender, Step, warning } from "../../framework/resource/steps";
import { attempt } from "../../shared/errors";
import { Inputs, Outputs, Owned, ownedSetOf, RecordContext } from "./fields";

/** What the DnsRecords of this name that change in this run have owned. */
const releasedAt = ({ program }: RecordContext, domain: string, name: string) =>
  program.findReleased(OwnedRecordFact, nameInZone(domain, name));

/** The values of a set that this resource owns, or that their owner gives up in this run. */
function ourValues(context: RecordContext, domain: string, { name, type }: SetName): string[] {
  const { record } = context.state.owned;
  const sets = [...(record ? [ownedSetOf(record)] : []), ...releasedAt(context, domain, name).map(({ set }) => set)];
  return sets.flatMap((set) => (set.type === type ? set.values : []));
}

/** The consent to take over values that are there already. */
function planAdoption(context: RecordContext, set: RecordSet, taken: string[]): Step[] {
  const { shared, adopt } = context.inputs;
  const matches = without(taken, set.values).length === 0;
  if (taken.length === 0) return [];
  if (adopt || (matches && context.api.adoptMatching)) return [note(`Adopts ${setKey(set)}.`)];
  const hints = [
    `Nothing was changed: ${setKey(set)} already exists with ${context.isSecret("values") ? "[secret]" : taken.map(excerpt).join(", ")}.`,
    `Set adopt: true to take it over${shared ? "" : ", or shared: true to own only your values"}.`,
    `${whoseObject(context)} If it was deleted just now, reads may lag: wait a minute, and run again.`,
    matches &&
      "If a killed run wrote this record and others, set mijnhost:adoptMatching to true for one run: that takes over all that match their declaration.",
  ];
  return [refuse(hints.filter(Boolean).join(" "))];
}

/** The edits that bring the set about, with the consent that they need. */
function planEdits(context: RecordContext, zone: Zone, set: RecordSet) {
  const { shared, adopt } = context.inputs;
  const ours = (name: SetName) => ourValues(context, zone.domain, name);
  const live = zone.valuesOf(set);
  const foreign = without(live, ours(set));
  const taken = shared
    ? foreign.filter((value) => set.values.includes(value))
    : context.state.owned.wholeSet
      ? []
      : foreign;
  const displaced = zone.clashingWith(set);
  const blocker = displaced.find((other) => without(other.values, ours(other)).length > 0);
  const steps = planAdoption(context, set, taken);
  if (blocker && !adopt)
    steps.push(
      refuse(
        `Nothing was changed: ${setKey(set)} conflicts with the existing ${setKey(blocker)}, as a CNAME must stand alone. Remove that record, or set adopt: true to displace it. That is needed too when this run removes the other record's resource, as Pulumi creates before it deletes. An alias to that resource's name serves as well.`,
      ),
    );

  // A value of ours that the read lacks may be hidden by lag, so it must stay away too.
  const had = context.state.owned.record ? ownedSetOf(context.state.owned.record).values : [];
  const staying = shared ? [...set.values, ...declaredValues(context, zone.domain, set)] : set.values;
  const absent = without([...new Set([...had, ...(shared ? [] : live)])], staying);
  const edit: Edit = { ...set, present: set.values, absent, ttl: shared && live.length > 0 ? undefined : set.ttl };
  const result = attempt(() =>
    checkSet({ ...set, values: [...new Set([...without(live, absent), ...set.values])] }, zone.domain),
  );
  if (result instanceof Error) steps.push(refuse(result.message));
  if (without(live, had).some((value) => set.values.includes(value)))
    steps.push({ kind: "note", takesOver: declaredRecords(zone.domain) });
  const isOurs = (name: SetName, value: string) => ours(name).includes(value);
  return { steps, had, edits: [...displaced.map(removal), edit], isOurs };
}

export async function plan(context: RecordContext): Promise<Plan<Owned, Inputs & Outputs>> {
  const { inputs, known, given, partlyKnown, state } = context;
  const { domain, name, type, shared } = inputs;
  const { owned } = state;
  if (domain === undefined || name === undefined || type === undefined || !known("shared", "adopt")) {
    const says = "The record is not known yet, so what it changes is named only when it is.";
    return { steps: [note(says, { unknown: true, loses: given("adopt") || state.id !== "" })] };
  }
  const publication = await planPublication(context, domain);
  if (publication) return { steps: publication };
  expectWritesOf(context, domain, releasedAt(context, domain, fullName(name, domain)));
  const found = await zoneToPlanOn(context, domain);
  if (isRefused(found) && state.id) return { steps: [found] };
  const zone = isRefused(found) ? new Zone(domain, []) : found;
  const declared = parseSet({ name, type, values: inputs.values ?? [], ttl: inputs.ttl }, domain);
  const set = withStoredTtl(owned, declared);
  const { steps, had, edits, isOurs } = planEdits(context, zone, set);
  if (isRefused(found))
    steps.unshift(found, ...(isSwitching(context.program, domain) && !inputs.adopt ? [needsAdopt(domain)] : []));
  const describing = { isOurs, secret: context.isSecret("values") };
  if (!known("values")) {
    // Our own values may well stay. Other people's go, whatever the new ones are.
    const sure = edits.map((edit) => (edit.type === type ? { ...edit, absent: without(edit.absent, had) } : edit));
    const line = describeUnknownSet(zone, { ...set, values: had }, [partlyKnown.values].flat().length, describing);
    return { steps: [...steps, ...describeEdits(zone, sure, describing), line] };
  }
  const record = (values: readonly string[]) => ({ domain, name, type, values });
  const proven = (written: Zone, sender: Sender): Patch<Owned, Inputs> => {
    const [asked, stored] = [inputs.ttl, written.get(set)?.ttl];
    const differs = asked !== undefined && stored !== undefined && stored !== asked;
    const cause = shared ? "a shared record leaves the set's TTL as it is" : "the API stored it so";
    if (differs && roundedTtl(owned, declared) === undefined)
      sender.say([warning(`${setKey(set)} has the TTL ${stored} instead of ${asked}: ${cause}.`)]);
    const rounded = differs && !shared ? { [setKey(set)]: { asked, stored } } : undefined;
    return { owned: { record: record(set.values), wholeSet: !shared, rounded }, seen: shared ? {} : { ttl: stored } };
  };
  const first = { owned: { record: record([...new Set([...had, ...set.values])]) } };
  const { steps: cautions, unpublished } = toPublish(context, zone, edits);
  const write = zoneWrite(context, zone, { what: setKey(set), edits, shared, describing, first, proven, unpublished });
  return { seen: { fqdn: set.name }, steps: [...steps, ...describeEdits(zone, edits, describing), ...cautions, write] };
}
