import { attempt } from "../../api/errors";
import { excerpt } from "../../dns/records/names";
import { checkSet, parseSet, RecordSet, setKey, SetName } from "../../dns/records/record-set";
import { declaredValues, nameClaim, ownedSetOf } from "../../dns/steps/declarations";
import { describeEdits, describeUnknownSet, recordObject, setLabel } from "../../dns/steps/lines";
import { planPublication, toPublish } from "../../dns/steps/publication";
import { expectWritesOf, isSwitching, needsAdopt, readZone, zoneToPlanOn, zoneWrite } from "../../dns/steps/zones";
import { Edit, removal, without } from "../../dns/zone/edits";
import { Zone } from "../../dns/zone/zone";
import { Context, whoseObject } from "../../framework/resource/context";
import { Holding } from "../../framework/resource/state";
import { Door, isRefused, note, Patch, Plan, refuse, Step, warning } from "../../framework/resource/steps";
import { Inputs, Outputs, Owned, RecordContext, RecordState } from "./fields";

/** The values of a set that this resource owns, or that their owner gives up in this run. */
function ourValues({ claims, state: { owned } }: RecordContext, domain: string, { name, type }: SetName): string[] {
  const released: Partial<Owned>[] = claims.releasedUnder(nameClaim({ domain, name: `${name}.` }));
  return [owned, ...released].flatMap(({ record }) => (record?.type === type ? ownedSetOf(record).values : []));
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
    steps.push({ kind: "note", takesOverRecords: true });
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
  expectWritesOf(context, domain, context.claims.releasedUnder(nameClaim({ domain, name })));
  const found = await zoneToPlanOn(context, domain);
  if (isRefused(found) && state.id) return { steps: [found] };
  const zone = isRefused(found) ? new Zone(domain, []) : found;
  const ttl = owned.rounded && owned.rounded.asked === inputs.ttl ? owned.rounded.stored : inputs.ttl;
  const set = parseSet({ name, type, values: inputs.values ?? [], ttl }, domain);
  const { steps, had, edits, isOurs } = planEdits(context, zone, set);
  if (isRefused(found))
    steps.unshift(found, ...(isSwitching(context.claims, domain) && !inputs.adopt ? [needsAdopt(domain)] : []));
  const describing = { isOurs, secret: context.isSecret("values") };
  if (!known("values")) {
    // Our own values may well stay. Other people's go, whatever the new ones are.
    const sure = edits.map((edit) => (edit.type === type ? { ...edit, absent: without(edit.absent, had) } : edit));
    const line = describeUnknownSet(zone, { ...set, values: had }, [partlyKnown.values].flat().length, describing);
    return { steps: [...steps, ...describeEdits(zone, sure, describing), line] };
  }
  const record = (values: readonly string[]) => ({ domain, name, type, values });
  const proven = (written: Zone, door: Door): Patch<Owned, Inputs> => {
    const [asked, stored] = [inputs.ttl, written.get(set)?.ttl];
    const differs = asked !== undefined && stored !== undefined && stored !== asked;
    const cause = shared ? "a shared record leaves the set's TTL as it is" : "the API stored it so";
    if (differs && owned.rounded?.asked !== asked)
      door.say([warning(`${setKey(set)} has the TTL ${stored} instead of ${asked}: ${cause}.`)]);
    const rounded = differs && !shared ? { asked, stored } : undefined;
    return { owned: { record: record(set.values), wholeSet: !shared, rounded }, seen: shared ? {} : { ttl: stored } };
  };
  const first = { owned: { record: record([...new Set([...had, ...set.values])]) } };
  const { steps: cautions, unpublished } = toPublish(context, zone, edits);
  const write = zoneWrite(context, zone, { what: setKey(set), edits, shared, describing, first, proven, unpublished });
  return { seen: { fqdn: set.name }, steps: [...steps, ...describeEdits(zone, edits, describing), ...cautions, write] };
}

export function holdings({ owned: { record } }: RecordState, isSecret: Context["isSecret"]): Holding[] {
  if (!record?.domain) return [];
  const { domain } = record;
  const set = ownedSetOf(record);
  const secret = isSecret("values");
  const displaced = { ...set, type: set.type === "CNAME" ? "*" : "CNAME" };
  return set.values.map((value) => ({
    object: recordObject(domain, set, value),
    secret,
    says: `${domain}: - ${setLabel(domain, set)} ${secret ? "[secret]" : value}`,
    loses: true,
    overlaps: [recordObject(domain, set), recordObject(domain, displaced)],
  }));
}

export async function planDelete(context: Context<RecordState>, going: Holding[]): Promise<Step<Owned>[]> {
  const { record = {}, wholeSet } = context.state.owned;
  const domain = record.domain as string;
  const set = ownedSetOf(record);
  const zone = await readZone(context, domain, (reader) => reader.base());
  const forgotten = `${setKey(set)} is only forgotten, as ${domain} uses other nameservers. If it returns to mijn.host's, check its zone for this record.`;
  if (!(zone instanceof Zone)) return zone.elsewhere ? [warning(forgotten)] : [];
  const objects = new Set(going.map(({ object }) => object));
  const edits = [
    removal({ ...set, values: set.values.filter((value) => objects.has(recordObject(domain, set, value))) }),
  ];
  const others = wholeSet ? without(zone.valuesOf(set), [...set.values, ...declaredValues(context, domain, set)]) : [];
  const describing = { isOurs: () => true, secret: context.isSecret("values") };
  return [
    ...(others.length > 0
      ? [warning(`Leaves the values of ${setKey(set)} that are not this resource's: ${others.join(", ")}`)]
      : []),
    zoneWrite<Owned>(context, zone, { what: setKey(set), edits, describing }),
  ];
}
