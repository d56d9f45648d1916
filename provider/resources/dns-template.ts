import * as z from "zod";
import { DnsTemplateDetails } from "../api/types";
import { RecordSetInput } from "../dns/fields";
import { fullName } from "../dns/records/names";
import { indexOf, recordDisplay, setsIn } from "../dns/records/record-index";
import { RecordSet } from "../dns/records/record-set";
import { valueMeaning } from "../dns/records/values";
import { findings, ignoreChecks } from "../dns/steps/findings";
import {
  ANY_ZONE,
  fromRows,
  meaningOf,
  MOST_SETS,
  originOf,
  parseSets,
  proxiedIn,
  setsOf,
  toRows,
} from "../dns/zone/template";
import { LONGEST_ZONEFILE, parseZonefile, refuseAmbiguous } from "../dns/zonefile/parse";
import { rowText } from "../dns/zonefile/row-text";
import { TemplateFact } from "../facts/dns-template";
import { byAlias, Found, OwnedById } from "../framework/resource/by-alias";
import { field, Frozen, output, Props } from "../framework/resource/field";
import { adopt, bool, digits, text } from "../framework/resource/input-types";
import { hasUnknown } from "../framework/resource/inputs";
import { defineResource } from "../framework/resource/lifecycle";
import { unlessInvalid } from "../shared/errors";

const holdsRecords = { holdsRecords: true, mayLose: "Records of the template may be removed." };

const inputs = z.object({
  alias: field(text, "The template's name."),
  records: field(
    z.array(RecordSetInput).max(MOST_SETS).optional(),
    "The records that a new domain starts with. Names are relative. Give this or `zonefile`.",
    { ...holdsRecords, verbatim: true, meaning: meaningOf },
  ),
  zonefile: field(
    z.string().max(LONGEST_ZONEFILE).optional(),
    "The same as BIND text, as a `DnsZone` takes it. If it has full names, it must start with `$ORIGIN` or an SOA record. Give this or `records`.",
    { ...holdsRecords, meaning: (zonefile) => meaningOf(setsOf({ zonefile }) ?? []) },
  ),
  isDefault: field(bool.optional(), "Whether new domains get this template."),
  adopt: adopt("the template with this alias"),
  ignoreChecks,
});

const outputs = z.object({
  templateId: field(output, "The API's id of the template. Pass it to a `Domain` as `dnsTemplateId`.", {
    staysKnown: true,
  }),
  records: field(
    z.array(RecordSetInput).default([]),
    "The records of the template, also when it is given as `zonefile`.",
    {
      holdsRecords: true,
      changesWith: ["records", "zonefile"],
    },
  ),
});

type Inputs = z.output<typeof inputs>;

type Outputs = z.output<typeof outputs>;

const readableSets = (declared: Frozen<Partial<Inputs>>) => unlessInvalid(() => setsOf(declared));

/** Sets without a TTL come first, as such a line would take the TTL of the line before. */
function asText(sets: RecordSet[], origin: string): string {
  const lines = [
    ...sets.filter(({ ttl }) => ttl === undefined),
    ...sets.filter(({ ttl }) => ttl !== undefined),
  ].flatMap((set) =>
    set.values.map((value) =>
      rowText({ ...set, name: fullName(set.name, origin), value: valueMeaning(set.type, value, origin) }),
    ),
  );
  return [`$ORIGIN ${origin}.`, ...lines, ""].join("\n");
}

function observe(found: DnsTemplateDetails, declared: Frozen<Partial<Inputs>>): Found<Inputs, Outputs> {
  const { alias, templateId, isDefault = declared.isDefault, records: rows } = found;
  const records = fromRows(rows, readableSets(declared));
  const zonefile = declared.zonefile && asText(records, originOf(declared.zonefile));
  const lacksTtl = rows.some(({ ttl }) => ttl === undefined);
  return {
    seen: { alias, templateId, isDefault, records, zonefile },
    notShown: [...(lacksTtl ? ["records", "zonefile"] : []), ...(found.isDefault === undefined ? ["isDefault"] : [])],
  };
}

function indexRecords({ records, zonefile }: Props) {
  if (hasUnknown(zonefile)) return undefined;
  const sets = typeof zonefile === "string" ? readableSets({ zonefile }) : setsIn(records);
  return sets && indexOf([...sets]);
}

const bodyOf = (wanted: Inputs) => ({ ...wanted, records: toRows(setsOf(wanted) ?? []) });

const lifecycle = byAlias<Inputs, Outputs>({
  type: "dns-template",
  what: "DNS template",
  list: async (api) => (await api.templates.list()).map(({ templateId, alias }) => ({ id: templateId, alias })),
  read: (api, id, declared) => api.templates.find(id).then((found) => found && observe(found, declared)),
  create: (api, wanted) => api.templates.create(bodyOf(wanted)).then(() => undefined),
  update: (api, id, wanted) => api.templates.update(id, bodyOf(wanted)),
  delete: ({ api }, id) => api.templates.delete(id).then(() => undefined),
});

export default defineResource<typeof inputs, typeof outputs, OwnedById>({
  kind: "DnsTemplate",
  description: "The records that a newly ordered domain starts with.",
  onDelete: "Deletes the template.",
  idForm: "the API's template id.",
  example: { alias: "mail", records: [{ name: "@", type: "MX", values: ["10 mail.example.com"] }] },
  inputs,
  outputs,
  records: recordDisplay(indexRecords),

  validate({ inputs: known, given }) {
    if (given("records") === given("zonefile")) return ["Give either records or zonefile."];
    const sets = parseSets(setsOf(known) ?? []);
    if (known.zonefile !== undefined) refuseAmbiguous(parseZonefile(known.zonefile, originOf(known.zonefile)));
    if (known.zonefile !== undefined && sets.length === 0) return ["zonefile holds no records. Check the file."];
    return sets.length > MOST_SETS
      ? [`zonefile has more than the limit of ${MOST_SETS} record sets. Leave the rest to a DnsZone.`]
      : [];
  },

  inputWarnings: (context, declared) =>
    findings(context, ["records", "zonefile"], ({ checkRecords }) =>
      checkRecords(parseSets(setsOf(declared) ?? []), ANY_ZONE, {
        whole: false,
        ignore: declared.ignoreChecks,
        proxied: proxiedIn(declared),
      })
        // Whether a set in another zone is needed depends on the domain, which a template does not have.
        .filter(({ needs }) => !needs),
    ).map((line) => ({ ...line, says: line.says?.replaceAll(`.${ANY_ZONE}`, "").replaceAll(ANY_ZONE, "@") })),

  identify: (id) => ({ id, declared: {}, owned: { id: digits(id) } }),

  ...lifecycle,
  facts: (declared, state) => [
    ...lifecycle.facts(declared, state),
    TemplateFact.about("", {
      alias: declared.alias,
      templateId: state.owned.id,
      isDefault: declared.isDefault,
      origin: () => (declared.zonefile === undefined ? undefined : originOf(declared.zonefile)),
      sets: () => readableSets(declared),
    }),
  ],
});
