import { DeclaredRecord, isPlaced, setOf } from "../../dns/records/declared-record";
import { fullName, parseHostName, relativeName } from "../../dns/records/names";
import { indexOf, recordDisplay, spellingsOfSet } from "../../dns/records/record-index";
import { parseSet } from "../../dns/records/record-set";
import { roundedTtl } from "../../dns/records/rounded-ttls";
import { parseType } from "../../dns/records/values";
import { recordFindings } from "../../dns/steps/findings";
import { afterRefresh, holdsDomain, readingOfUnhosted, readZone } from "../../dns/steps/zones";
import { Zone } from "../../dns/zone/zone";
import { isSwitching } from "../../facts/domain";
import { Context } from "../../framework/resource/context";
import { Props, RecordIndex } from "../../framework/resource/field";
import { knownPart } from "../../framework/resource/inputs";
import { defineResource } from "../../framework/resource/lifecycle";
import { outputsOf } from "../../framework/resource/state";
import { MijnHostError } from "../../shared/errors";
import { deleteEffects, planDelete } from "./delete";
import { conflicts, facts, isHandedBack } from "./facts";
import { inputs, outputs, Owned, ownedSetOf, RecordState } from "./fields";
import { migrations } from "./migrations";
import { plan } from "./plan";

const idOf = (record: DeclaredRecord) =>
  `${record.domain}/${relativeName(setOf(record).name, record.domain ?? "")}/${record.type}`;

function indexRecord(given: Props): RecordIndex | undefined {
  const { domain, name, type, values } = knownPart(given) as DeclaredRecord;
  return domain === undefined ? undefined : indexOf([{ name, type, values }], domain);
}

async function read(context: Context<RecordState>, isLookUp: boolean) {
  const { declared, owned } = context.state;
  const domain = declared.domain as string;
  const record = owned.record ?? declared;
  const set = ownedSetOf(record);
  const oursIn = (zone: Zone) => set.values.filter((value) => zone.valuesOf(set).includes(value));
  const zone = await readZone(context, domain, (reader) =>
    reader.viewShowing((view) => view.get(set) !== undefined && oursIn(view).length >= setOf(record).values.length),
  );
  if (!(zone instanceof Zone)) return readingOfUnhosted(domain, zone, isLookUp);
  const live = zone.get(set);
  const values = owned.wholeSet && !declared.shared ? zone.valuesOf(set) : oursIn(zone);
  if (!live || values.length === 0) return undefined;
  const known = outputsOf(context.state).ttl;
  const ttl = live.rows.find((row) => row.ttl !== known)?.ttl ?? live.ttl;
  return {
    // An import owns what it finds.
    owned: { ...afterRefresh(zone, owned), record: isLookUp ? { ...declared, values } : record },
    seen: { fqdn: set.name, values, ...(!declared.shared && { ttl }) },
  };
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "DnsRecord",
  description: "The values of one name and type in a zone.",
  onDelete: "Removes only the values that the resource wrote or adopted.",
  idForm: "`example.com/www/A`, with `@` for the apex.",
  example: { domain: "example.com", name: "www", type: "A", values: ["192.0.2.10"] },
  inputs,
  outputs,
  records: recordDisplay(indexRecord),

  validate({ inputs: { domain, name, type, values = [] } }) {
    if (domain !== undefined && name !== undefined && type !== undefined) parseSet({ name, type, values }, domain);
    return [];
  },

  inputWarnings: recordFindings,
  facts,
  conflicts,
  ownedValues: ({ owned: { record } }) => (record ? spellingsOfSet(record.domain, ownedSetOf(record)) : []),

  equivalent(key, { ttl }, state) {
    const stored = key === "ttl" ? roundedTtl(state.owned, { ...setOf(state.declared), ttl }) : undefined;
    return stored !== undefined && stored === outputsOf(state).ttl;
  },

  reasonToPlan(declared, { owned }, program) {
    if (owned.elsewhere) return "drift";
    return isSwitching(program, declared.domain) || isHandedBack(program, declared) ? "pending" : undefined;
  },
  plan,
  deleteEffects,
  planDelete,
  read,
  isSameAccount: holdsDomain,
  migrations,
  newId: idOf,
  derive: (known) => ({ fqdn: isPlaced(known) ? setOf(known).name : undefined }),

  identify(id) {
    const [domainText = "", name, typeText, ...extra] = id.split("/");
    if (name === undefined || typeText === undefined || extra.length > 0)
      throw new MijnHostError(`"${id}" is not the id of a record set. Write it like example.com/www/A.`);
    const [domain, type] = [parseHostName(domainText), parseType(typeText)];
    const declared = { domain, name: relativeName(fullName(name, domain), domain), type };
    return { id: idOf(declared), declared, owned: { wholeSet: true } };
  },
});
