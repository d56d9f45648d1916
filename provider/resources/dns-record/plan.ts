import { setOf } from "../../dns/records/declared-record";
import { fullName } from "../../dns/records/names";
import { declaredRecords } from "../../dns/records/record-objects";
import { checkSet, parseSet, RecordSet, RowTest, setKey, SetName } from "../../dns/records/record-set";
import { roundedTtl, withStoredTtl } from "../../dns/records/rounded-ttls";
import { isStandIn } from "../../dns/records/validation-rows";
import { declaredValues, recordValuesAt } from "../../dns/steps/declarations";
import { describeEdits, describePut, describeUnknownSet } from "../../dns/steps/lines";
import { planPublication, toPublish } from "../../dns/steps/publication";
import { confirmationOf, judgeRemovals, NEEDS_TOKEN } from "../../dns/steps/removal-consent";
import { expectWritesOf, needsAdopt, refuseUnhosted, zoneToPlanOn, zoneWrite } from "../../dns/steps/zones";
import { Edit, removal, without, withUnknownValues } from "../../dns/zone/edits";
import { Zone } from "../../dns/zone/zone";
import { nameInZone, OwnedRecordFact } from "../../facts/declared-records";
import { isSwitching } from "../../facts/domain";
import { whoseObject } from "../../framework/resource/already-exists";
import { askForToken, isConfirmed } from "../../framework/resource/confirm-change";
import { isRefused, note, Patch, Plan, refuse, Sender, Step, warning } from "../../framework/resource/steps";
import { attempt } from "../../shared/errors";
import { excerpt } from "../../shared/excerpt";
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
  if (taken.length === 0) return [];
  // Values that are not known yet, such as the address of a server that is being adopted too, may turn out to match.
  const matches = !context.known("values") || without(taken, set.values).length === 0;
  const ifMatching = `Adopts ${setKey(set)} if its values turn out to be the declared ones. If not, \`up\` stops here.`;
  if (!adopt && context.api.adoptMatching && !context.known("values"))
    return [note(ifMatching, { unknown: true, warns: true })];
  if (adopt || (matches && context.api.adoptMatching)) return [note(`Adopts ${setKey(set)}.`)];
  const values = context.isSecret("values") ? "[secret]" : taken.map(excerpt).join(", ");
  const sharing = shared ? "" : " To own only your values, set shared: true.";
  return [
    refuse(
      `Nothing was changed: ${setKey(set)} already exists with ${values}. ${whoseObject({ matches, adoption: "set adopt: true" })}${sharing} If it was just deleted, wait a minute and run again.`,
    ),
  ];
}

/** The edits that bring the set about, with the consent that they need. */
function planEdits(context: RecordContext, zone: Zone, set: RecordSet) {
  const { shared, adopt } = context.inputs;
  // A name that gets a record of its own needs no stand-in for a wildcard any more.
  const standIns = (name: SetName) => zone.valuesOf(name).filter((value) => isStandIn(name, value));
  const ours = (name: SetName) => [...ourValues(context, zone.domain, name), ...standIns(name)];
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

/** An update removes a value that someone has added only for its token. In a create, `adopt` is the consent. */
function planRemovals(context: RecordContext, zone: Zone, edits: Edit[], isOurs: RowTest) {
  const { owned, declared } = context.state;
  const before = setOf(declared);
  const declaredAt = (set: SetName) =>
    owned.wholeSet !== undefined && setKey(set) === setKey(before) ? before.values : [];
  const removals = judgeRemovals(zone, edits, owned, { isOurs, declaredAt });
  if (owned.wholeSet === undefined || removals.added.isEmpty) return { removals, refusals: [] };
  const confirmed = confirmationOf(zone, edits, owned);
  if (isConfirmed(context, confirmed.token)) return { removals, confirmed, refusals: [] };
  const added = removals.added.sets.map((set) => `${setKey(set)} ${set.values.map(excerpt).join(", ")}`).join("; ");
  const keeping = removals.added.sets.every(({ type }) => type === before.type)
    ? "To keep that, add it to values or, to leave it to someone else, set shared: true."
    : "A CNAME must stand alone, so to keep that, remove this resource.";
  const reason = `Nothing was changed: this would remove ${added}, which someone else has added. ${keeping} To remove it, ${askForToken(context, confirmed.token)}`;
  return { removals, refusals: [refuse(reason)] };
}

/** Lag may have hidden from the plan that a declared value is someone else's. Taking it would let a destroy remove it. */
function whyOutdated({ inputs, state }: RecordContext, planned: Zone, set: RecordSet, isOurs: RowTest) {
  const needsAdopt = !inputs.adopt && (inputs.shared || !state.owned.wholeSet);
  const fresh = without(set.values, planned.valuesOf(set)).filter((value) => needsAdopt && !isOurs(set, value));
  return (zone: Zone) =>
    fresh.some((value) => zone.valuesOf(set).includes(value))
      ? `Nothing was changed: someone else has just written a declared value of ${setKey(set)}. Run again.`
      : undefined;
}

/** The other shared records of this set are written with it, and together they may need a PUT. */
const withSiblings = (context: RecordContext, domain: string, edits: Edit[]): Edit[] =>
  edits.map((edit) =>
    edit.present.length > 0 && context.inputs.shared
      ? { ...edit, present: [...new Set([...edit.present, ...recordValuesAt(context, domain, edit)])] }
      : edit,
  );

export async function plan(context: RecordContext): Promise<Plan<Owned, Inputs & Outputs>> {
  const { inputs, known, given, partlyKnown, state } = context;
  const { domain, name, type, shared } = inputs;
  const { owned } = state;
  if (domain === undefined || name === undefined || type === undefined || !known("shared", "adopt")) {
    const says = "The record is not known yet, so what it changes is named only when it is.";
    const line = note(says, { unknown: true, loses: given("adopt") || state.id !== "" });
    return { steps: [...(await refuseUnhosted(context, domain)), line] };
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
    // Our own values may well stay. Other people's go, whatever the new ones are, unless only a match is adopted.
    const mustMatch = context.api.adoptMatching && !inputs.adopt && !owned.wholeSet;
    const staying = mustMatch ? [...had, ...zone.valuesOf(set)] : had;
    const sure = edits.map((edit) => (edit.type === type ? { ...edit, absent: without(edit.absent, staying) } : edit));
    const count = [partlyKnown.values].flat().length;
    const line = describeUnknownSet(zone, { ...set, values: had }, count, describing);
    const unknown = { ...withUnknownValues(zone, set, count), ...(shared && { absent: had }) };
    const { refusals } = planRemovals(context, zone, [...edits.slice(0, -1), unknown], isOurs);
    const caution = refusals.length > 0 && !inputs.confirmChange ? [warning(NEEDS_TOKEN)] : [];
    return {
      steps: [...steps, ...describeEdits(zone, sure, describing), line, ...describePut(zone, [unknown]), ...caution],
    };
  }
  const { removals, confirmed, refusals } = planRemovals(context, zone, edits, isOurs);
  const record = (values: readonly string[]) => ({ domain, name, type, values });
  const proven = (written: Zone, sender: Sender): Patch<Owned, Inputs> => {
    const [asked, stored] = [inputs.ttl, written.get(set)?.ttl];
    const differs = asked !== undefined && stored !== undefined && stored !== asked;
    const cause = shared ? "a shared record leaves the set's TTL as it is" : "the API stored it so";
    if (differs && roundedTtl(owned, declared) === undefined)
      sender.say([warning(`${setKey(set)} has the TTL ${stored} instead of ${asked}: ${cause}.`)]);
    const rounded = differs && !shared ? { [setKey(set)]: { asked, stored } } : undefined;
    const nowOwned = { record: record(set.values), wholeSet: !shared, rounded, ...removals.proven(confirmed) };
    return { owned: nowOwned, seen: shared ? {} : { ttl: stored } };
  };
  const first = { owned: { record: record([...new Set([...had, ...set.values])]), ...removals.first(confirmed) } };
  const { steps: cautions, unpublished } = toPublish(context, zone, edits);
  const write = zoneWrite<Owned, Inputs & Outputs>(context, zone, {
    what: setKey(set),
    edits,
    shared,
    describing,
    first,
    halfway: (read) => ({ owned: removals.halfway(read) }),
    proven,
    unpublished,
    whyOutdated: whyOutdated(context, zone, set, isOurs),
  });
  const lines = [...describeEdits(zone, edits, describing), ...describePut(zone, withSiblings(context, domain, edits))];
  return { seen: { fqdn: set.name }, steps: [...steps, ...refusals, ...lines, ...cautions, write] };
}
