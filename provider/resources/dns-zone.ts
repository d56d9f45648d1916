import { z } from "zod";
import { declarationOf } from "../dns/declarable";
import { Edit, needsNewTtl } from "../dns/edits";
import { fullName, parseHostName } from "../dns/names";
import { isHostsOwn, mergeSets, MOST_ZONE_RECORDS, parseSet, RecordSet, setKey } from "../dns/record-set";
import { hasValidationName, rowKey, validationTest } from "../dns/validation-rows";
import { parseType } from "../dns/values";
import { previewZone, zoneWriter } from "../dns/writer";
import { Zone } from "../dns/zone";
import { alters, describeEdits, massDelete, planZone, refuseClashes } from "../dns/zone-plan";
import { LONGEST_ZONEFILE, ParsedZone, parseZonefile } from "../dns/zonefile";
import { field, nested, Props } from "../framework/field";
import { adopt, asSet, bool, parsed } from "../framework/input-types";
import { Context, defineResource, Draft, Refusal } from "../framework/lifecycle";
import { hostName, recordName, RecordSetInput } from "./common-fields";
import { declaredZone, refuseRivalRecords } from "./dns-claims";

const IgnoredRecords = nested("IgnoredRecords", "Records that are somebody else's.", {
  name: field(recordName, "A record name, in which `*` stands for any text."),
  type: field(parsed((type) => (type === "*" ? type : parseType(type))).optional(), "Omitted: every type."),
});

const zoneMeaning = (_: unknown, siblings: Props) =>
  asSet(parseZone(siblings).sets.map(({ name, type, values, ttl }) => [name, type, values.toSorted(), ttl]));

const inputs = z.object({
  domain: field(hostName, "The zone, such as `example.com`.", { replaces: true }),
  records: field(
    z.array(RecordSetInput).max(MOST_ZONE_RECORDS).optional(),
    "Every record set of the zone. Give this or `zonefile`.",
    { omissionCounts: true, meaning: zoneMeaning },
  ),
  zonefile: field(z.string().max(LONGEST_ZONEFILE).optional(), "The zone as BIND text. Give this or `records`.", {
    omissionCounts: true,
    meaning: zoneMeaning,
  }),
  ignoreRecords: field(
    z.array(IgnoredRecords).max(1000).optional(),
    "Records to leave alone, unless they are declared here.",
    { omissionCounts: true, meaning: asSet },
  ),
  allowMassDelete: field(bool.optional(), "Allows removing more than 30% of a zone of ten or more records.", {
    neverDiffs: true,
  }),
  adopt: adopt("a zone in which it would remove or alter records"),
  outsideChanges: field(z.string().optional(), "What a refresh found that the next update undoes.", {
    hidden: true,
    omissionCounts: true,
  }),
});

const outputs = z.object({
  currentRecords: field(z.array(RecordSetInput).default([]), "All that the zone holds, ignored records included.", {
    changesWith: ["records", "zonefile", "ignoreRecords", "outsideChanges"],
  }),
});

interface Declared {
  domain?: string;
  records?: RecordSet[];
  zonefile?: string;
}
type Inputs = z.output<typeof inputs>;
interface Memo {
  /** By set: the TTL asked for, and the other one that the API stored. */
  rounded: Record<string, [number, number]>;
}

function parseZone({ domain = "", records = [], zonefile }: Declared): ParsedZone {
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

/** A function from a read of the zone to the edits that make it as declared. */
async function planner(
  { api }: Context,
  declared: Partial<Inputs>,
  sets: RecordSet[],
  view: Zone | undefined,
  { rounded = {} }: Partial<Memo>,
) {
  const zone = declaredZone(declared.domain ?? "", sets, declared.ignoreRecords);
  const rows = new Set(sets.flatMap((set) => set.values.map((value) => rowKey(set, value))));
  const spares = await validationTest(api, view, (set, value) => zone.ignores(set) || rows.has(rowKey(set, value)));
  const stored = sets.map((set) =>
    set.ttl !== undefined && rounded[setKey(set)]?.[0] === set.ttl ? { ...set, ttl: rounded[setKey(set)]?.[1] } : set,
  );
  return (base: Zone) =>
    planZone(base, { sets: stored, spares, ignores: (set) => zone.ignores(set) || hasValidationName(set) });
}

function requireConsent(zone: Zone, edits: Edit[], wanted: Partial<Inputs>, creating: boolean): Edit[] {
  refuseClashes(zone, edits);
  const altering = edits.filter((edit) => alters(zone, edit));
  if (creating && !wanted.adopt && altering.length > 0) {
    throw new Refusal(
      "adopt",
      `Nothing was changed: ${zone.domain} holds records that this would remove or alter: ${describeEdits(zone, altering)}. Declare them, list them in ignoreRecords, or set adopt: true.`,
    );
  }
  const mass = wanted.allowMassDelete ? undefined : massDelete(zone, edits);
  if (mass) {
    throw new Refusal(
      "allowMassDelete",
      `Nothing was changed: this would remove ${mass.removed} of the ${mass.size} records of ${zone.domain}: ${describeEdits(zone, altering)}. If that is meant, set allowMassDelete: true.`,
    );
  }
  return edits;
}

async function write(
  context: Context,
  wanted: Inputs,
  draft: Draft<Inputs & z.output<typeof outputs>, Memo>,
): Promise<void> {
  const writer = zoneWriter(context.api, wanted.domain);
  const { sets } = parseZone(wanted);
  const plan = await planner(context, wanted, sets, await writer.view(), draft.memo);
  const creating = !draft.exists;
  draft.id = wanted.domain;
  const zone = await writer.apply({
    plan: (base) => requireConsent(base, plan(base), wanted, creating),
    bulk: true,
    warn: context.log.warn,
    onWrite: () => (draft.exists = true),
  });
  const rounded = sets.filter((set) => needsNewTtl(zone, { ...set, present: set.values, absent: [] }));
  const fresh = rounded.filter((set) => draft.memo.rounded?.[setKey(set)]?.[0] !== set.ttl);
  if (fresh[0])
    context.log.warn(
      `The API stored another TTL for ${fresh.length} sets, such as ${zone.get(fresh[0])?.ttl} instead of ${fresh[0].ttl} for ${setKey(fresh[0])}.`,
    );
  draft.memo = {
    rounded: Object.fromEntries(rounded.map((set) => [setKey(set), [set.ttl ?? 0, zone.get(set)?.ttl ?? 0]])),
  };
  draft.values.currentRecords = zone.toRecords();
}

export default defineResource<typeof inputs, typeof outputs, Memo>({
  kind: "DnsZone",
  description:
    "A whole zone. What it does not declare or ignore is removed, apart from certificate validation records.",
  onDelete: "Forgets the zone; its records stay.",
  idForm: "the domain name.",
  example: { domain: "example.com", records: [{ name: "@", type: "A", values: ["192.0.2.10"] }], adopt: true },
  inputs,
  outputs,

  validate({ inputs: known, given }) {
    if (given("records") === given("zonefile")) throw new Refusal("records", "Give either records or zonefile.");
    if (known.domain === undefined) return;
    if (parseZone(known).sets.length === 0 && known.zonefile !== undefined)
      throw new Refusal(
        "zonefile",
        "zonefile holds no records. Check the file, or give records: [] to empty the zone.",
      );
  },

  claims: ({ domain }) => (domain === undefined ? [] : [`the zone ${domain}`]),

  async review(context, { inputs: known, olds, changed, known: isKnown }) {
    const { domain } = known;
    if (domain === undefined || !isKnown("ignoreRecords")) return;
    const { sets, notices } = parseZone(known);
    refuseRivalRecords(context, domain, declaredZone(domain, sets, known.ignoreRecords));
    if (
      olds &&
      !(["domain", "records", "zonefile", "ignoreRecords", "outsideChanges"] as const).some(changed) &&
      isKnown("records", "zonefile")
    )
      return;
    if (!isKnown("records", "zonefile"))
      return context.log.notice(
        "Some records are not known yet, so the rows that would change are named only when they are.",
      );
    if (notices.length > 0) context.log.notice(`${notices.slice(0, 20).join("; ")}.`);
    const zone = await previewZone(context.api, domain);
    if (!zone) return context.log.warn(`mijn.host does not host the zone ${domain} for this account now.`);
    const edits = requireConsent(
      zone,
      (await planner(context, known, sets, zone, {}))(zone),
      known,
      !olds || changed("domain"),
    );
    if (edits.length > 0) context.log.notice(`In ${domain}: ${describeEdits(zone, edits)}.`);
  },

  create: write,
  update: write,

  async read(context, { values: held, memo }) {
    const writer = zoneWriter(context.api, held.domain as string);
    const view = await writer.confirmedView((zone) => !zone.isEmpty);
    if (!view) return undefined;
    if (held.records === undefined && held.zonefile === undefined)
      return { ...declarationOf(view), currentRecords: view.toRecords() };
    const plan = await planner(context, held, parseZone(held).sets, view, memo);
    const zone = (await writer.confirmedView((read) => plan(read).length === 0)) ?? view;
    const edits = plan(zone);
    const outsideChanges = edits.length > 0 ? `The next update will ${describeEdits(zone, edits)}.` : undefined;
    if (outsideChanges) context.log.notice(`${zone.domain} was changed from outside. ${outsideChanges}`);
    return { currentRecords: zone.toRecords(), outsideChanges };
  },

  identify: (id) => ({ id: parseHostName(id), values: { domain: parseHostName(id) }, memo: {} }),

  delete({ log }, { id }) {
    log.notice(`The zone ${id} is no longer managed. Its records stay as they are.`);
    return Promise.resolve();
  },
});
