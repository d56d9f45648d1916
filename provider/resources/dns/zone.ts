import { z } from "zod";
import { parseHostName } from "../../dns/names";
import { MOST_ZONE_RECORDS } from "../../dns/record-set";
import { parseType } from "../../dns/values";
import { LONGEST_ZONEFILE } from "../../dns/zonefile";
import { field, nested, Props } from "../../framework/field";
import { adopt, asSet, bool, parsed } from "../../framework/input-types";
import { defineResource, Refusal } from "../../framework/lifecycle";
import { hostName, recordName, RecordSetInput } from "../common-fields";
import { declarationOf, rivalsOfZone, zoneClaim } from "./declarations";
import { indexZone } from "./record-index";
import { readZone } from "./zone-drift";
import { Owned, planWholeZone } from "./zone-plan";

const IgnoredRecords = nested("IgnoredRecords", "Records that are somebody else's.", {
  name: field(recordName, "A record name, in which `*` stands for any text."),
  type: field(parsed((type) => (type === "*" ? type : parseType(type))).optional(), "Omitted: every type."),
});

const zoneMeaning = (_: unknown, siblings: Props) =>
  asSet(declarationOf(siblings).sets.map(({ name, type, values, ttl }) => [name, type, values.toSorted(), ttl]));

const inputs = z.object({
  domain: field(hostName, "The zone, such as `example.com`.", { replaces: true }),
  records: field(
    z.array(RecordSetInput).max(MOST_ZONE_RECORDS).optional(),
    "Every record set of the zone. Give this or `zonefile`.",
    { omissionCounts: true, verbatim: true, holdsRecords: true, meaning: zoneMeaning },
  ),
  zonefile: field(z.string().max(LONGEST_ZONEFILE).optional(), "The zone as BIND text. Give this or `records`.", {
    omissionCounts: true,
    holdsRecords: true,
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
});

const outputs = z.object({
  currentRecords: field(z.array(RecordSetInput).default([]), "All that the zone holds, ignored records included.", {
    holdsRecords: true,
    changesWith: ["records", "zonefile", "ignoreRecords"],
  }),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "DnsZone",
  description:
    "A whole zone. What it does not declare or ignore is removed, apart from certificate validation records.",
  onDelete: "Forgets the zone; its records stay.",
  idForm: "the domain name.",
  example: { domain: "example.com", records: [{ name: "@", type: "A", values: ["192.0.2.10"] }], adopt: true },
  inputs,
  outputs,
  indexRecords: indexZone,

  validate({ inputs: known, given }) {
    if (given("records") === given("zonefile")) throw new Refusal("Give either records or zonefile.");
    if (known.domain === undefined) return;
    if (declarationOf(known).sets.length === 0 && known.zonefile !== undefined)
      throw new Refusal("zonefile holds no records. Check the file, or give records: [] to empty the zone.");
  },

  claims: ({ domain }) => (domain === undefined ? [] : [zoneClaim(domain)]),
  rivals: ({ claims }, declared) => rivalsOfZone(claims, declared),
  plan: planWholeZone,
  planDelete: (_, { id }) =>
    Promise.resolve([{ says: `The zone ${id} is no longer managed. Its records stay as they are.` }]),
  read: readZone,
  newId: ({ domain }) => domain,
  identify: (id) => ({ id: parseHostName(id), declared: { domain: parseHostName(id) }, owned: { zone: true } }),
});
