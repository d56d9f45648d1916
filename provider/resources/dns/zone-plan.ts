import { MijnHostClient } from "../../api/client";
import { ignoring } from "../../api/errors";
import { Edit, needsNewTtl, removals } from "../../dns/edits";
import { setKey, SetName } from "../../dns/record-set";
import { describeEdits, writeEdits, zoneToPlanOn } from "../../dns/steps";
import { hasValidationName, mayValidate, rowKey, validationRows } from "../../dns/validation-rows";
import { Zone } from "../../dns/zone";
import { clashes, massDelete, planZone } from "../../dns/zone-plan";
import { Context } from "../../framework/context";
import { Wanted } from "../../framework/lifecycle";
import { Step } from "../../framework/plan";
import { SharedRead } from "../../framework/shared-read";
import { State } from "../../framework/state";
import { heldValidationRows } from "../certificate/held-rows";
import { declarationOf, readableDeclaration, ZoneDeclaration } from "./declarations";
import type { Inputs, Outputs } from "./zone";

export interface Owned {
  /** The zone was made as declared, or adopted. From then on, a plan may remove what others add to it. */
  zone: boolean;
  /** The rows of writes that are in doubt. */
  sent: string[];
  /** By set: the TTL asked for, and the other one that the API stored. */
  rounded: Record<string, [number, number]>;
}

export type ZoneState = State<Inputs, Outputs, Owned>;

const MOST_LINES_IN_A_REFUSAL = 100;

const validationEntries = (api: MijnHostClient) =>
  new SharedRead(async () =>
    ((await api.certificates.list().catch(ignoring("forbidden"))) ?? []).flatMap(({ validations }) => validations),
  );

/** A function from a read of the zone to the edits that make it as declared. `view` shows which rows need a closer look. */
export async function editsToward(context: Context, declaration: ZoneDeclaration, { owned }: ZoneState, view: Zone) {
  const ignores = (set: SetName) => declaration.ignores(set) || hasValidationName(set);
  const doubtful = view.sets.some(
    (set) =>
      mayValidate(set) && !ignores(set) && set.values.some((value) => !declaration.valuesOf(set)?.includes(value)),
  );
  const expected = doubtful ? validationRows(await context.shared(validationEntries).since(), view.domain) : [];
  const spared = new Set([...expected, ...heldValidationRows(context)].map((row) => rowKey(row, row.value)));
  const sets = declaration.sets.map((set) => {
    const [asked, stored] = owned.rounded?.[setKey(set)] ?? [];
    return asked !== undefined && asked === set.ttl ? { ...set, ttl: stored } : set;
  });
  return (zone: Zone) => planZone(zone, { sets, ignores, spares: (set, value) => spared.has(rowKey(set, value)) });
}

function consentSteps(
  { adopt, allowMassDelete }: Partial<Inputs>,
  { owned }: ZoneState,
  zone: Zone,
  edits: Edit[],
  describe: (edits: Edit[]) => Step[],
): Step<never>[] {
  const sent = new Set(owned.sent);
  const alters = (edit: Edit) =>
    (needsNewTtl(zone, edit) ? (zone.get(edit)?.rows ?? []) : removals(zone, edit)).some(
      ({ meaning }) => !sent.has(rowKey(edit, meaning)),
    );
  const altering = edits.filter(alters);
  const listed = () =>
    describe(altering)
      .slice(0, MOST_LINES_IN_A_REFUSAL)
      .map(({ says }) => `\n  ${says}`)
      .join("");
  const mass = allowMassDelete ? undefined : massDelete(zone, edits);
  return [
    ...clashes(zone, edits),
    ...(altering.length > 0 && !owned.zone && !adopt
      ? [
          `Nothing was changed: ${zone.domain} holds records that this would remove or alter. Declare them, list them in ignoreRecords, or set adopt: true.${listed()}`,
        ]
      : []),
    ...(mass
      ? [
          `Nothing was changed: this would remove ${mass.removed} of the ${mass.size} records of ${zone.domain}. If that is meant, set allowMassDelete: true.${listed()}`,
        ]
      : []),
  ].map((refusal) => ({ refusal }));
}

function noteRoundedTtls({ log }: Context, { sets }: ZoneDeclaration, { owned }: ZoneState, zone: Zone): void {
  const rounded = sets.filter((set) => needsNewTtl(zone, { ...set, present: set.values, absent: [] }));
  const fresh = rounded.filter((set) => owned.rounded?.[setKey(set)]?.[0] !== set.ttl);
  if (fresh[0])
    log.warn(
      `The API stored another TTL for ${fresh.length} sets, such as ${zone.get(fresh[0])?.ttl} instead of ${fresh[0].ttl} for ${setKey(fresh[0])}.`,
    );
  owned.rounded = Object.fromEntries(rounded.map((set) => [setKey(set), [set.ttl ?? 0, zone.get(set)?.ttl ?? 0]]));
}

export async function planWholeZone(
  context: Context,
  { inputs, known }: Wanted<Inputs, Outputs>,
  state: ZoneState,
): Promise<Step<Owned>[]> {
  const { domain } = inputs;
  const { owned, observed } = state;
  if (domain === undefined || !known("records", "zonefile", "ignoreRecords"))
    return [{ says: "Some records are not known yet, so the rows that would change are named only when they are." }];
  const declaration = declarationOf(inputs);
  const zone = await zoneToPlanOn(context, domain);
  if (!(zone instanceof Zone)) return zone;
  const edits = (await editsToward(context, declaration, state, zone))(zone);
  const sent = new Set(owned.sent);
  const isOurs = (set: SetName, value: string) =>
    sent.has(rowKey(set, value)) ||
    (!!owned.zone && !!readableDeclaration(state.declared)?.valuesOf(set)?.includes(value));
  const describe = (some: Edit[]) =>
    describeEdits(zone, some, { isOurs, secret: context.isSecret("records", "zonefile") });
  const send = async (api: MijnHostClient) => {
    const written = await writeEdits(context, api, domain, edits, true);
    noteRoundedTtls(context, declaration, state, written);
    Object.assign(owned, { zone: true, sent: undefined });
    observed.currentRecords = written.toRecords();
  };
  const note = {
    sent: [...new Set([...sent, ...edits.flatMap((edit) => edit.present.map((value) => rowKey(edit, value)))])],
  };
  return [
    ...declaration.notices.slice(0, 20).map((notice) => ({ says: `${notice}.` })),
    ...consentSteps(inputs, state, zone, edits, describe),
    ...describe(edits),
    { write: { what: `the zone ${domain}`, note, send, confirmsItself: "last" } },
  ];
}
