import { z } from "zod";
import { MijnHostError } from "../api/errors";
import { Edit, removal, takeOver, without } from "../dns/edits";
import { excerpt, fullName, parseHostName, relativeName } from "../dns/names";
import { checkSet, parseSet, RecordSet, setKey } from "../dns/record-set";
import { parseType, valueMeaning } from "../dns/values";
import { previewZone, zoneWriter } from "../dns/writer";
import { Zone } from "../dns/zone";
import { ALIAS_HINT, announceAdoption } from "../framework/adoption";
import { field } from "../framework/field";
import { adopt, asSet, bool } from "../framework/input-types";
import { Context, defineResource, Draft, Refusal } from "../framework/lifecycle";
import { hostName, output, recordName, recordType, recordValues, ttl } from "./common-fields";
import { claimedValues, claimsOf, ownedSet, refuseRivals, releasedValues } from "./dns-claims";

const inputs = z.object({
  domain: field(hostName, "The zone, such as `example.com`.", { replaces: true }),
  name: field(recordName, 'Relative (`www`, `*`), `@` or `""` for the apex, or in full.', {
    replaces: true,
    meaning: (name, { domain }) => fullName(name, String(domain)),
  }),
  type: field(recordType, "The record type, such as `A` or `MX`.", { replaces: true }),
  values: field(
    recordValues,
    "The values, in any order. An MX or SRV value starts with its priority; a TXT value is one string of any length.",
    {
      meaning: (values, { type, domain }) =>
        asSet(values.map((value) => valueMeaning(String(type), value, String(domain)))),
    },
  ),
  ttl: field(ttl.optional(), "Seconds. Omitted: 900 for a new set, and otherwise left as it is."),
  shared: field(bool.default(false), "Own only these values, and leave the set's other values and its TTL alone."),
  adopt: adopt("an existing set of this name and type, and remove a type that conflicts with it"),
});

const outputs = z.object({ fqdn: field(output, "The full name, in lower case and without the final dot.") });

type Inputs = z.output<typeof inputs>;
interface Memo {
  /** The API stored another TTL than the one asked for. */
  rounded: { asked: number; stored: number };
}

const quoted = (values: string[]) => values.map(excerpt).join(", ");

/** The edits that bring the set about, and what they take from others. Refuses what needs consent or cannot be. */
function plan(
  context: Context,
  zone: Zone,
  wanted: Inputs,
  held: Partial<Inputs> | undefined,
): { edits: Edit[]; taken: string[] } {
  const set = parseSet(wanted, zone.domain);
  const current = zone.valuesOf(set);
  const ours = held ? (held.shared ? ownedSet(held).values : current) : [];
  const foreign = without(current, [...ours, ...releasedValues(context, zone, set)]);
  const met = wanted.shared ? foreign.filter((value) => !held && set.values.includes(value)) : foreign;
  if (met.length > 0 && !wanted.adopt) {
    const share = wanted.shared ? "" : ", or shared: true to own only your values";
    throw new Refusal(
      "adopt",
      `Nothing was changed: ${setKey(set)} already exists with ${quoted(met)}, and may be someone else's. Set adopt: true to take it over${share}. ${ALIAS_HINT}`,
    );
  }
  const clashing = zone.clashingWith(set);
  const blocker = clashing.find((other) => without(other.values, releasedValues(context, zone, other)).length > 0);
  if (blocker && !wanted.adopt) {
    throw new Refusal(
      "type",
      `Nothing was changed: ${setKey(set)} conflicts with the existing ${setKey(blocker)}, as a CNAME must stand alone. Remove that record, or set adopt: true to displace it.`,
    );
  }
  let edit = takeOver(zone, set);
  if (wanted.shared) {
    const leaving = held
      ? without(ownedSet(held).values, [...set.values, ...claimedValues(context, zone.domain, ownedSet(held))])
      : [];
    edit = { ...edit, absent: leaving, ttl: current.length > 0 ? undefined : set.ttl };
    checkSet({ ...set, values: [...new Set([...without(current, leaving), ...set.values])] }, zone.domain);
  }
  const taken = met.length > 0 ? [`${setKey(set)} ${quoted(met)}`] : [];
  return {
    edits: [...clashing.map(removal), edit],
    taken: [...taken, ...(blocker ? clashing.map((other) => `${setKey(other)} ${quoted(other.values)}`) : [])],
  };
}

async function write(
  context: Context,
  wanted: Inputs,
  draft: Draft<Inputs & { fqdn: string }, Memo>,
): Promise<Partial<Inputs>> {
  const set = parseSet(wanted, wanted.domain);
  const held = draft.exists ? { ...draft.values } : undefined;
  const known = draft.memo.rounded?.asked === wanted.ttl ? draft.memo.rounded : undefined;
  draft.id ||= `${wanted.domain}/${relativeName(set.name, wanted.domain)}/${set.type}`;
  draft.values.fqdn = set.name;
  const zone = await zoneWriter(context.api, wanted.domain).apply({
    plan: (base) => plan(context, base, { ...wanted, ttl: known?.stored ?? wanted.ttl }, held).edits,
    warn: context.log.warn,
    onWrite() {
      draft.exists = true;
      draft.values.values = [...new Set([...(held?.values ?? []), ...wanted.values])];
    },
  });
  const stored = zone.get(set)?.ttl;
  const differs = wanted.ttl !== undefined && stored !== undefined && stored !== wanted.ttl;
  draft.memo.rounded = differs && !wanted.shared ? { asked: wanted.ttl as number, stored } : undefined;
  if (differs && !known) {
    const cause = wanted.shared ? "a shared record leaves the set's TTL as it is" : "the API stored it so";
    context.log.warn(`${setKey(set)} has the TTL ${stored} instead of ${wanted.ttl}: ${cause}.`);
  }
  return wanted.shared ? {} : { ttl: stored };
}

const showsAll = (zone: Zone, set: RecordSet) =>
  zone.get(set) !== undefined && without(set.values, zone.valuesOf(set)).length === 0;

export default defineResource<typeof inputs, typeof outputs, Memo>({
  kind: "DnsRecord",
  description: "The values of one name and type in a zone.",
  onDelete: "Removes only its own values.",
  idForm: "`example.com/www/A`, with `@` for the apex.",
  example: { domain: "example.com", name: "www", type: "A", values: ["192.0.2.10"] },
  inputs,
  outputs,

  validate({ inputs: { domain, name, type, values = [] } }) {
    if (domain !== undefined && name !== undefined && type !== undefined) parseSet({ name, type, values }, domain);
  },

  claims: claimsOf,

  async review(context, { inputs: known, olds, changed, known: isKnown }) {
    if (!isKnown("domain", "name", "type", "shared", "adopt")) return;
    const wanted = { values: [], ...known } as Inputs;
    refuseRivals(context, wanted);
    const moved = !olds || changed("domain") || changed("name") || changed("type");
    if (!moved && !changed("shared") && !(wanted.shared && changed("values"))) return;
    const zone = await previewZone(context.api, wanted.domain);
    if (!zone) return context.log.warn(`mijn.host does not host the zone ${wanted.domain} for this account now.`);
    const { taken, edits } = plan(context, zone, wanted, moved ? undefined : olds);
    const going = edits.flatMap((edit) =>
      edit.absent.length > 0 && isKnown("values") ? [`${edit.type} by removing ${quoted(edit.absent)}`] : [],
    );
    const retimed = edits.flatMap((edit) =>
      edit.ttl !== undefined && zone.get(edit) && zone.get(edit)?.ttl !== edit.ttl ? [`the TTL to ${edit.ttl}`] : [],
    );
    // A replacement is checked again as a create, and announces itself then.
    if (taken.length > 0 && !(olds && moved)) announceAdoption(context, taken.join(" and "), [...going, ...retimed]);
  },

  equivalent: (key, { ttl: asked }, { memo: { rounded }, values }) =>
    key === "ttl" && rounded?.asked === asked && rounded?.stored === values.ttl,

  create: write,
  update: write,

  async read(context, { values: held }) {
    const set = ownedSet(held);
    const zone = await zoneWriter(context.api, held.domain as string).viewShowing((view) => showsAll(view, set));
    const live = zone?.get(set);
    if (!live) return undefined;
    if (!held.shared)
      return {
        fqdn: set.name,
        values: live.values,
        ttl: live.rows.find((row) => row.ttl !== held.ttl)?.ttl ?? live.ttl,
      };
    const left = set.values.filter((value) => live.values.includes(value));
    return left.length > 0 ? { values: left } : undefined;
  },

  identify(id) {
    const [domainText = "", name, typeText, ...extra] = id.split("/");
    if (name === undefined || typeText === undefined || extra.length > 0)
      throw new MijnHostError(`"${id}" is not the id of a record set. Write it like example.com/www/A.`);
    const [domain, type] = [parseHostName(domainText), parseType(typeText)];
    const relative = relativeName(fullName(name, domain), domain);
    return { id: `${domain}/${relative}/${type}`, values: { domain, name: relative, type }, memo: {} };
  },

  async delete(context, { values: held }) {
    const set = ownedSet(held);
    const domain = held.domain as string;
    for (const claim of claimsOf(held)) context.claims.release(claim, held);
    const leaving = without(set.values, claimedValues(context, domain, set));
    if (leaving.length > 0)
      await zoneWriter(context.api, domain).remove([removal({ ...set, values: leaving })], context.log.warn);
  },
});
