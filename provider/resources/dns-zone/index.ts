import { hostName } from "../../dns/fields";
import { parseHostName } from "../../dns/records/names";
import { recordDisplay, spellingsOfSet } from "../../dns/records/record-index";
import { parseRowKey } from "../../dns/records/validation-rows";
import { findings } from "../../dns/steps/findings";
import { holdsDomain, readZoneAhead } from "../../dns/steps/zones";
import { refuseAmbiguous } from "../../dns/zonefile/parse";
import { defineResource } from "../../framework/resource/lifecycle";
import { note, warning } from "../../framework/resource/steps";
import { declarationOf, indexZone } from "./declaration";
import { conflicts, facts } from "./facts";
import { inputs, outputs, Owned } from "./fields";
import { overlapsOf } from "./handing-back";
import { migrations } from "./migrations";
import { plan } from "./plan";
import { followsDrift, read } from "./refresh";
import { withoutSecret } from "./removed-records";
import { awaitsRecords } from "./unseen";

const MASS_DELETE_HINT =
  "allowMassDelete allows every mass delete for as long as it is set. Remove it: a refusal then gives a token for confirmChange, which allows one change.";

const forgetting = (domain: string) => `The zone ${domain} is no longer managed. Its records stay as they are.`;

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "DnsZone",
  description:
    "A whole zone. It holds what it declares, what it ignores, and certificate validation records. By default, an update stops at a record that someone else has added.",
  onDelete: "Removes the zone from state. Its records stay in place.",
  idForm: "the domain name.",
  example: { domain: "example.com", records: [{ name: "@", type: "A", values: ["192.0.2.10"] }], adopt: true },
  inputs,
  outputs,
  records: recordDisplay(indexZone),

  validate({ inputs: known, given }) {
    if (given("records") === given("zonefile")) return ["Give either records or zonefile."];
    if (known.domain === undefined) return [];
    const { sets, kept, ambiguous } = declarationOf(known);
    refuseAmbiguous({ ambiguous });
    const isEmpty = sets.length + kept.length === 0 && known.zonefile !== undefined;
    return isEmpty ? ["zonefile holds no records. Check the file, or give records: [] to empty the zone."] : [];
  },

  inputWarnings: (context, declared) => [
    ...findings(context, ["records", "zonefile"], ({ checkRecords }) => {
      const { domain, undeclaredRecords, ignoreChecks: ignore } = declared;
      if (domain === undefined) return [];
      const { sets, mayIgnore, proxied } = declarationOf(declared);
      // The stack's DnsRecords in this zone are among what it ignores or keeps.
      return checkRecords(sets, domain, { whole: undeclaredRecords !== "keep", ignore, mayExist: mayIgnore, proxied });
    }),
    ...(declared.allowMassDelete ? [warning(MASS_DELETE_HINT)] : []),
  ],

  // An import allows no diff, and only `keep` changes what the zone should hold. So adding `refuse` counts as no change.
  equivalent: (key, { undeclaredRecords }, { declared }) =>
    key === "undeclaredRecords" && undeclaredRecords !== "keep" && declared.undeclaredRecords !== "keep",
  reasonToPlan: (declared, state, program) =>
    state.owned.elsewhere
      ? "drift"
      : followsDrift(declared, state) || awaitsRecords(program, declared.domain, state)
        ? "pending"
        : undefined,

  facts,
  conflicts,
  ownedValues: ({ owned: { sent = [] }, id: domain }) =>
    sent.flatMap((key) => spellingsOfSet(domain, parseRowKey(key))),
  plan,
  plansAlone: true,
  readAhead: {
    input: "domain",
    read: async (context, domain) => readZoneAhead(context, await hostName.parseAsync(domain)),
  },
  deleteEffects: (state) => [{ says: forgetting(state.id), overlaps: () => overlapsOf(state) }],
  planDelete({ state }) {
    const { removedRecords: rows = [] } = state.observed;
    const lines = rows.length > 0 ? ["; Its removedRecords leave state with it:", ...rows.map(withoutSecret)] : [];
    return Promise.resolve([forgetting(state.id), ...lines].map((says) => note(says)));
  },
  read,
  isSameAccount: holdsDomain,
  migrations,
  newId: ({ domain }) => domain,
  identify: (id) => ({ id: parseHostName(id), declared: { domain: parseHostName(id) }, owned: { zone: true } }),
});
