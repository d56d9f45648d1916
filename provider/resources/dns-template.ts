import { z } from "zod";
import { MijnHostError } from "../api/errors";
import { DnsTemplateDetails, DnsTemplateRow } from "../api/types";
import { fullName, relativeName } from "../dns/names";
import { mergeSets, parseSet, RecordSet, setKey } from "../dns/record-set";
import { parseValue } from "../dns/values";
import { ByAlias } from "../framework/adoption";
import { unmetInputs } from "../framework/diff";
import { field } from "../framework/field";
import { adopt, asSet, bool, text } from "../framework/input-types";
import { Context, defineResource, Draft } from "../framework/lifecycle";
import { readBack, writeUnlessDone } from "../framework/writes";
import { digits, output, RecordSetInput } from "./common-fields";
import { ownedSet } from "./dns-claims";

/** A template has no zone yet, so its names are resolved against this one. */
const ANY_ZONE = "template.invalid";

const canonical = (set: RecordSet): RecordSet => ({ ...ownedSet({ ...set, domain: ANY_ZONE }), ttl: set.ttl });

const inputs = z.object({
  alias: field(text, "The template's name."),
  records: field(z.array(RecordSetInput).max(1000), "The records that a new domain starts with. Names are relative.", {
    meaning: (sets) =>
      asSet(
        sets.map(canonical).flatMap(({ name, type, values, ttl }) => values.map((value) => [name, type, value, ttl])),
      ),
  }),
  isDefault: field(bool.optional(), "Whether new domains get this template."),
  adopt: adopt("the template with this alias"),
});

const outputs = z.object({ templateId: field(output, "The API's id, for a `Domain`.") });

type Inputs = z.output<typeof inputs>;

const byAlias = new ByAlias("DNS template", async ({ api }) =>
  (await api.templates.list()).map(({ templateId, alias }) => ({ id: templateId, alias })),
);

/** Host names go as they are written, since a lone label must stay relative. An MX priority has its own field here. */
function toRows(sets: RecordSet[]): DnsTemplateRow[] {
  return sets.flatMap(({ name, type, values, ttl }) =>
    values.map((value) => {
      const [, priority, target] = (type === "MX" && /^(\d+)\s+(.+)$/.exec(value)) || [];
      return {
        name: relativeName(fullName(name, ANY_ZONE), ANY_ZONE).replace(/^@$/, ""),
        type,
        value: target ?? (type === "TXT" ? parseValue(type, value, ANY_ZONE) : value),
        ttl,
        priority: priority === undefined ? undefined : Number(priority),
      };
    }),
  );
}

/** The template as far as `declared` manages it: an omitted TTL is not compared. */
function observe({ alias, templateId, isDefault, records: rows }: DnsTemplateDetails, declared: Partial<Inputs>) {
  const unmanaged = new Set(
    declared.records?.filter(({ ttl }) => ttl === undefined).map((set) => setKey(canonical(set))),
  );
  const sets = new Map<string, RecordSet>();
  for (const row of rows) {
    const fresh: RecordSet = { name: row.name || "@", type: row.type.toUpperCase(), values: [] };
    const key = setKey(canonical(fresh));
    const set = sets.get(key) ?? { ...fresh, ttl: unmanaged.has(key) ? undefined : row.ttl };
    set.values.push(set.type === "MX" && row.priority !== undefined ? `${row.priority} ${row.value}` : row.value);
    sets.set(key, set);
  }
  return { alias, templateId, isDefault: isDefault ?? declared.isDefault, records: [...sets.values()] };
}

const unmet = (found: DnsTemplateDetails | undefined, wanted: Partial<Inputs>) =>
  unmetInputs(inputs, found ? observe(found, wanted) : {}, wanted);

async function update(context: Context, wanted: Inputs, { id }: Pick<Draft, "id">): Promise<void> {
  const { templates } = context.api;
  const current = await templates.find(id);
  if (!current) throw new MijnHostError(`The DNS template ${id} is gone. Run \`pulumi refresh\`, then \`pulumi up\`.`);
  if (unmet(current, wanted).length === 0) return;
  if (current.alias !== wanted.alias) await byAlias.refuseTaken(context, id, wanted.alias);
  await templates.update(id, { ...wanted, records: toRows(wanted.records) });
  await readBack(
    context,
    byAlias.label(wanted.alias),
    () => templates.find(id),
    (found) => unmet(found, wanted),
  );
}

export default defineResource({
  kind: "DnsTemplate",
  description: "The records that a newly ordered domain starts with.",
  onDelete: "Deletes the template.",
  idForm: "the API's template id.",
  example: { alias: "mail", records: [{ name: "@", type: "MX", values: ["10 mail.example.com"] }] },
  inputs,
  outputs,

  validate({ inputs: { records = [] } }) {
    mergeSets(
      records.map((set) => parseSet(set, ANY_ZONE)),
      ANY_ZONE,
    );
  },

  claims: byAlias.claims,

  async review(context, { inputs: known, olds }) {
    if (!olds)
      await byAlias.reviewCreate(context, known, async (id) => unmet(await context.api.templates.find(id), known));
  },

  async create(context, wanted, draft) {
    const send = () =>
      context.api.templates.create({ ...wanted, records: toRows(wanted.records) }).then(() => undefined);
    draft.values.templateId = await byAlias.adoptOrCreate(context, wanted, draft, send);
    await update(context, wanted, draft);
  },

  update,

  async read({ api }, { id, values }) {
    const found = await api.templates.find(id);
    return found && observe(found, values);
  },

  identify: (id) => ({ id: digits(id), values: {}, memo: {} }),

  async delete(context, { id, values }) {
    if (await byAlias.handedOver(context, id, values.alias)) return;
    const { templates } = context.api;
    await writeUnlessDone(
      templates.delete(id),
      async () => !(await templates.list()).some(({ templateId }) => templateId === id),
    );
  },
});
