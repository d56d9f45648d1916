import { fullName } from "../../dns/records/names";
import { partlyKnownSets } from "../../dns/records/record-index";
import { declaredRecords } from "../../dns/records/record-objects";
import { RecordSet, setKey, SetName } from "../../dns/records/record-set";
import { roundedTtl } from "../../dns/records/rounded-ttls";
import { rowKey } from "../../dns/records/validation-rows";
import { describeEdits, describePut, describeUnknownSet } from "../../dns/steps/lines";
import { planPublication, toPublish } from "../../dns/steps/publication";
import { judgeRemovals, NEEDS_TOKEN } from "../../dns/steps/removal-consent";
import { refuseUnhosted, zoneToPlanOn, zoneWrite } from "../../dns/steps/zones";
import { recentEdits } from "../../dns/writer/last-write";
import { changes, Edit, editedZone, mergeEdits, withUnknownValues } from "../../dns/zone/edits";
import { literalPattern } from "../../dns/zone/patterns";
import { clashes, otherTtl, sweepingChanges } from "../../dns/zone/whole-zone";
import { Zone } from "../../dns/zone/zone";
import { isSwitching } from "../../facts/domain";
import { isRefused, note, Plan, refuse, Sender, Step, warning } from "../../framework/resource/steps";
import { confirm, missingAdoption } from "./consent";
import { declarationOf, readableDeclaration } from "./declaration";
import { editsToward, ownRows } from "./edits";
import { Inputs, Outputs, Owned, ZoneContext, ZoneState } from "./fields";
import { staleRecords } from "./handing-back";
import { formerlyIgnoredIn, ignoredRows, recordsWithout } from "./ignored-rows";
import { withRemoved } from "./removed-records";
import { awaitsRecords, planUnseenZone } from "./unseen";

const SECRET_HIDES_ALL =
  "One secret makes all values of this zone secret, so a reviewer cannot see them. Give the secret a DnsRecord of its own, and list it in ignoreRecords.";

/** The inputs with the `open` sets ignored: those whose values are not known yet, such as a new server's address. */
function knownPartOf({
  inputs,
  known,
  partlyKnown,
}: ZoneContext): { inputs: Partial<Inputs>; open: RecordSet[] } | undefined {
  const { domain, ignoreRecords = [] } = inputs;
  if (!domain || !known("zonefile", "ignoreRecords", "undeclaredRecords", "adopt")) return undefined;
  if (known("records")) return { inputs, open: [] };
  const given = partlyKnownSets(partlyKnown.records);
  if (!given?.every(({ name, type }) => name !== undefined && type)) return undefined;
  const sets = given as NonNullable<Inputs["records"]>;
  const inFull = (set: RecordSet) => ({ ...set, name: fullName(set.name, domain) });
  const open = new Map(
    sets.flatMap((set, n) => {
      const values = [(partlyKnown.records as RecordSet[])[n]?.values].flat() as string[];
      return set.values ? [] : [[setKey(inFull(set)), { ...inFull(set), values }] as const];
    }),
  );
  const ignored = [...open.values()].map(({ name, type }) => ({ name: `${literalPattern(name)}.`, type }));
  const records = sets.filter((set) => !open.has(setKey(inFull(set))));
  return { inputs: { ...inputs, records, ignoreRecords: [...ignoreRecords, ...ignored] }, open: [...open.values()] };
}

/** The read may lack our last write. So the edits cover both the zone as it was read, and the zone with that write in it. */
function editsOn(zone: Zone, editsFor: (zone: Zone) => Edit[], { owned }: ZoneState): Edit[] {
  const edits = editsFor(zone);
  const hidden = recentEdits(owned.lastWrite).filter((edit) => changes(zone, edit));
  if (hidden.length === 0) return edits;
  const bySet = new Map(edits.map((edit) => [setKey(edit), edit]));
  for (const edit of editsFor(new Zone(zone.domain, editedZone(zone, hidden))))
    bySet.set(setKey(edit), mergeEdits(bySet.get(setKey(edit)), edit));
  return [...bySet.values()];
}

function roundedTtls(sets: RecordSet[], { owned }: ZoneState, zone: Zone, sender: Sender): Owned["rounded"] {
  const rounded = sets.filter((set) => otherTtl(zone, set) !== undefined);
  const fresh = rounded.filter((set) => roundedTtl(owned, set) === undefined);
  if (fresh[0]) {
    const example = `${otherTtl(zone, fresh[0])} instead of ${fresh[0].ttl} for ${setKey(fresh[0])}`;
    sender.say([warning(`The API stored another TTL for ${fresh.length} sets, such as ${example}.`)]);
  }
  return Object.fromEntries(
    rounded.map((set) => [setKey(set), { asked: set.ttl ?? 0, stored: otherTtl(zone, set) ?? 0 }]),
  );
}

export async function plan(context: ZoneContext): Promise<Plan<Owned, Outputs>> {
  const { state } = context;
  const { owned, observed } = state;
  const known = knownPartOf(context);
  if (!known) {
    const loses = owned.zone || context.given("adopt");
    const says = `The records are not known yet${loses ? ", so any record of the zone may be removed" : ""}.`;
    return { steps: [...(await refuseUnhosted(context, context.inputs.domain)), note(says, { unknown: true, loses })] };
  }
  const { inputs, open } = known;
  const domain = inputs.domain as string;
  const { sets, notices } = declarationOf(inputs);
  const publication = await planPublication(context, domain);
  if (publication) return { steps: publication };
  const switches = isSwitching(context.program, domain);
  const fills = awaitsRecords(context.program, domain, state);
  const found = await zoneToPlanOn(context, domain);
  const unseen = isRefused(found) ? [found, ...(switches ? await planUnseenZone(context, inputs, open) : [])] : [];
  if (isRefused(found) && state.id) return { steps: unseen };
  const zone = isRefused(found) ? new Zone(domain, []) : found;
  const edits = editsOn(zone, await editsToward(context, inputs, zone), state);
  const isOurs = ownRows(state);
  const wasIgnored = ignoredRows(state);
  const describing = { isOurs, wasIgnored, secret: context.isSecret("records", "zonefile") };
  const declaredAt = (set: SetName) => readableDeclaration(state.declared)?.valuesOf(set) ?? [];
  const removals = judgeRemovals(zone, edits, owned, { isOurs, declaredAt });
  const change = { zone, edits, describing, undeclared: removals.foreign, added: removals.added };
  // No preview could give a token for the zone that it did not see, so adopt stands in for one.
  const { refusals, confirmed } = fills && inputs.adopt ? { refusals: [] } : confirm(context, change, inputs);
  const removed = withRemoved(observed.removedRecords, change.undeclared, wasIgnored);
  const overflow = `${removed.dropped} of the removed rows do not fit in removedRecords. Keep this log, or first run \`mijnhost zone export\`.`;
  const takesOver = (set: RecordSet) =>
    zone.valuesOf(set).some((value) => set.values.includes(value) && !isOurs(set, value));
  const steps: Step[] = [
    ...unseen,
    { kind: "note", takesOver: sets.some(takesOver) ? declaredRecords(domain) : undefined },
    ...(!owned.zone && inputs.adopt ? [note(`Adopts the zone ${domain}.`)] : []),
    ...(describing.secret ? [] : notices.slice(0, 20).map((notice) => note(`${notice}.`))),
    ...(describing.secret && edits.length > 0 ? [warning(SECRET_HIDES_ALL)] : []),
    ...[...clashes(zone, edits), ...missingAdoption(change, inputs, owned), ...staleRecords(context, zone)].map(
      (reason) => refuse(reason),
    ),
    ...describeEdits(zone, edits, describing),
    ...describePut(zone, [...edits, ...open.map((set) => withUnknownValues(zone, set, set.values.length))], true),
    ...[...sweepingChanges(zone, edits), ...(removed.dropped > 0 ? [overflow] : [])].map(warning),
  ];
  if (open.length > 0) {
    // Without adopt, a create that would overwrite a row is refused.
    const lines = open
      .map((set) => describeUnknownSet(zone, { ...set, values: zone.valuesOf(set) }, set.values.length, describing))
      .map((line) => (state.id || inputs.adopt ? line : { ...line, loses: false }));
    return {
      steps: [...steps, ...lines, ...(refusals.length > 0 && !inputs.confirmChange ? [warning(NEEDS_TOKEN)] : [])],
    };
  }
  const inDoubt = [...(owned.setsInDoubt ?? []), ...edits];
  const sending = edits.flatMap((edit) => edit.present.map((value) => rowKey(edit, value)));
  const { steps: cautions, unpublished } = toPublish(context, zone, edits);
  const write = zoneWrite<Owned, Outputs>(context, zone, {
    unpublished,
    what: `the zone ${domain}`,
    edits,
    bulk: true,
    describing,
    first: {
      owned: {
        sent: [...new Set([...(owned.sent ?? []), ...sending])],
        setsInDoubt: [...new Map(inDoubt.map(({ name, type }) => [setKey({ name, type }), { name, type }])).values()],
        ...removals.first(confirmed),
      },
      seen: { removedRecords: removed.lines },
    },
    halfway: (read) => ({ owned: removals.halfway(read) }),
    proven(written, sender) {
      const formerlyIgnored = formerlyIgnoredIn(written, inputs, wasIgnored);
      return {
        owned: {
          zone: true,
          filledAt: fills ? Date.now() : owned.filledAt,
          sent: undefined,
          setsInDoubt: undefined,
          formerlyIgnored,
          ...removals.proven(confirmed),
          rounded: roundedTtls(sets, state, written, sender),
        },
        seen: { currentRecords: recordsWithout(written, formerlyIgnored) },
      };
    },
  });
  return { steps: [...steps, ...refusals.map((reason) => refuse(reason)), ...cautions, write] };
}
