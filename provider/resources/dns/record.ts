import { z } from "zod";
import { MijnHostError } from "../../api/errors";
import { without } from "../../dns/edits";
import { fullName, parseHostName, relativeName } from "../../dns/names";
import { parseSet } from "../../dns/record-set";
import { unlessZoneGone, zoneReader } from "../../dns/steps";
import { parseType, declaredMeaning } from "../../dns/values";
import { field } from "../../framework/field";
import { adopt, asSet, bool } from "../../framework/input-types";
import { defineResource } from "../../framework/lifecycle";
import { outputsOf } from "../../framework/state";
import { hostName, output, recordName, recordType, recordValues, ttl } from "../common-fields";
import { DeclaredRecord, isPlaced, nameClaim, recordsClaim, rivalsOfRecord, setOf } from "./declarations";
import { indexRecord } from "./record-index";
import { Owned, planRecord, planRecordDelete } from "./record-plan";

const inputs = z.object({
  domain: field(hostName, "The zone, such as `example.com`.", { replaces: true }),
  name: field(recordName, 'Relative (`www`, `*`), `@` or `""` for the apex, or in full.', {
    replaces: true,
    verbatim: true,
    meaning: (name, { domain }) => fullName(name, String(domain)),
  }),
  type: field(recordType, "The record type, such as `A` or `MX`.", { replaces: true }),
  values: field(
    recordValues,
    "The values, in any order. An MX or SRV value starts with its priority; a TXT value is one string of any length.",
    {
      verbatim: true,
      holdsRecords: true,
      meaning: (values, { type, domain }) =>
        asSet(values.map((value) => declaredMeaning(String(type), value, String(domain)))),
    },
  ),
  ttl: field(ttl.optional(), "Seconds. Omitted: 900 for a new set, and otherwise left as it is."),
  shared: field(bool.default(false), "Own only these values, and leave the set's other values and its TTL alone."),
  adopt: adopt("an existing set of this name and type, and remove a type that conflicts with it"),
});

const outputs = z.object({
  fqdn: field(output, "The full name, in lower case and without the final dot.", { staysKnown: true }),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

const idOf = (record: DeclaredRecord) =>
  `${record.domain}/${relativeName(setOf(record).name, record.domain ?? "")}/${record.type}`;

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "DnsRecord",
  description: "The values of one name and type in a zone.",
  onDelete: "Removes only its own values.",
  idForm: "`example.com/www/A`, with `@` for the apex.",
  example: { domain: "example.com", name: "www", type: "A", values: ["192.0.2.10"] },
  inputs,
  outputs,
  indexRecords: indexRecord,

  validate({ inputs: { domain, name, type, values = [] } }) {
    if (domain !== undefined && name !== undefined && type !== undefined) parseSet({ name, type, values }, domain);
  },

  claims: (declared, { record }) =>
    [declared, record ?? {}].filter(isPlaced).flatMap((each) => [nameClaim(each), recordsClaim(each.domain as string)]),

  rivals: ({ claims }, declared) => rivalsOfRecord(claims, declared),

  equivalent: (key, { ttl: asked }, state) =>
    key === "ttl" && state.owned.rounded?.asked === asked && state.owned.rounded?.stored === outputsOf(state).ttl,

  plan: planRecord,
  planDelete: planRecordDelete,
  newId: idOf,
  derive: (known) => ({ fqdn: isPlaced(known) ? setOf(known).name : undefined }),

  async read(context, state) {
    const { declared, owned, observed } = state;
    const set = setOf(owned.record ?? declared);
    const zone = await unlessZoneGone(
      zoneReader(context, declared.domain as string).viewShowing(
        (view) => view.get(set) !== undefined && without(set.values, view.valuesOf(set)).length === 0,
      ),
    );
    const live = zone?.get(set);
    if (!live) return false;
    // An import owns what it finds.
    owned.record ??= { ...declared, values: live.values };
    const ours = set.values.filter((value) => live.values.includes(value));
    const known = outputsOf(state).ttl;
    observed.fqdn = set.name;
    observed.values = owned.wholeSet && !declared.shared ? live.values : ours;
    if (!declared.shared) observed.ttl = live.rows.find((row) => row.ttl !== known)?.ttl ?? live.ttl;
    return observed.values.length > 0;
  },

  identify(id) {
    const [domainText = "", name, typeText, ...extra] = id.split("/");
    if (name === undefined || typeText === undefined || extra.length > 0)
      throw new MijnHostError(`"${id}" is not the id of a record set. Write it like example.com/www/A.`);
    const [domain, type] = [parseHostName(domainText), parseType(typeText)];
    const declared = { domain, name: relativeName(fullName(name, domain), domain), type };
    return { id: idOf(declared), declared, owned: { wholeSet: true } };
  },
});
