// Which challenge records stand when. Two values at one name would need a PUT of the whole zone. So a name and its wildcard
// are proven in rounds, and another client's value is waited for.
import { randomUUID } from "node:crypto";
import { AcmeAccount, Authorization } from "../../acme/account";
import { isChallenge, rowKey, ValidationRow } from "../../dns/records/validation-rows";
import { except, planValidationRows, rowsOfOthers, Serving } from "../../dns/steps/validation";
import { zoneToPlanOn } from "../../dns/steps/zones";
import { Context } from "../../framework/resource/context";
import { own, wait, warning } from "../../framework/resource/steps";
import { Place } from "../../issuance/obstacles";
import { hostedZone } from "../../issuance/public-records";
import { asEdit, CHALLENGE_TTL, planServed } from "./challenges";
import { AcmeContext, AcmeState, AcmeStep } from "./fields";
import { isStandInRow, standInsFor, standInsIn, standsAbove } from "./stand-ins";

/** Enough for another client to publish its value, to wait blind for three minutes, and to be validated. */
const RIVAL_PATIENCE_MS = 300_000;
/** The authority may look at another's value until a poll sees it gone. */
const RIVAL_MARGIN_MS = 20_000;

type RowsContext = Context<AcmeState>;

export interface Challenge {
  authorization: Authorization;
  url: string;
  row: ValidationRow;
}

export const namesOf = (round: Challenge[]): string => round.map(({ authorization }) => authorization.name).join(", ");

const rowOf = (place: Place, value: string): ValidationRow => ({ ...place, type: "TXT", value });
const isAmong = (row: ValidationRow, rows: readonly ValidationRow[]) => except([row], rows).length === 0;
export const hasWrite = (steps: AcmeStep[]): boolean => steps.some(({ kind }) => kind === "write" || kind === "refuse");

/** Someone may undo a write, so each is a new step. A PUT is only a last resort here, of which the wait before it warns. */
async function planRows(context: RowsContext, spent: ValidationRow[], served: ValidationRow[] = [], serving?: Serving) {
  const steps = await planValidationRows(context, spent, served, { ttl: CHALLENGE_TTL, ...serving });
  return steps
    .filter(({ kind }) => kind !== "note")
    .map((step): AcmeStep => (step.kind === "write" ? { ...step, round: randomUUID() } : step));
}

/** The challenge records and the stand-ins that the zones have at these places, whoever wrote them. */
async function rowsAt(context: RowsContext, places: Place[]): Promise<ValidationRow[]> {
  const found: ValidationRow[] = [];
  for (const place of places) {
    const zone = await hostedZone(context, place.domain);
    const values = zone?.valuesOf({ ...place, type: "TXT" }) ?? [];
    found.push(
      ...except([...values.map((value) => rowOf(place, value)), ...(zone ? standInsIn(zone, place) : [])], found),
    );
  }
  return found;
}

/** Whether another run has changed the challenge records. It may have the same order, and have got further with it. */
export async function isDisturbed(context: AcmeContext, places: Place[]): Promise<boolean> {
  const { rows = [] } = context.state.owned;
  const found = await rowsAt(context, places);
  return except(rows, found).length + except(found, rows).length > 0;
}

/** Another run may write or remove rows below a stand-in at any time, so the zones that have one are read anew. */
async function readAnew(context: RowsContext, standIns: readonly ValidationRow[]): Promise<void> {
  for (const domain of new Set(standIns.map((row) => row.domain))) await zoneToPlanOn(context, domain);
}

/** The challenges go first, and the stand-ins once the nameservers show that. One that another challenge needs stays. */
export async function planRemoval(context: RowsContext): Promise<AcmeStep[]> {
  const { rows = [], lastWrite } = context.state.owned;
  const held = rows.filter(isStandInRow).reverse();
  if (held.length < rows.length) return planRows(context, except(rows, held));
  await readAnew(context, held);
  const standIns: ValidationRow[] = [];
  const cautions: AcmeStep[] = [];
  for (const row of held) {
    const zone = await hostedZone(context, row.domain);
    const below = zone?.get(row) && zone.sets.find((set) => isChallenge(set) && standsAbove(row, set.name));
    const says = `Leaves the temporary CNAME ${row.name}, as another challenge stands at ${below?.name}. Once that is gone, the next \`pulumi up\` removes it.`;
    if (below) cautions.push(warning(says));
    else standIns.push(row);
  }
  const removed = (lastWrite?.edits ?? []).filter(isChallenge).flatMap(({ name, type, absent }) => {
    const { domain } = standIns.find((row) => standsAbove(row, name)) ?? {};
    return domain ? [{ domain, name, type, present: [], absent }] : [];
  });
  return [
    ...cautions,
    ...(await planServed(context, removed, "the removal of the challenge")),
    ...(await planRows(context, standIns)),
  ];
}

/** One challenge for each record name. One that the zone has already keeps its turn. */
function chooseRound(pending: Challenge[], standing: ValidationRow[], rivals: ValidationRow[]): Challenge[] {
  return [...new Set(pending.map(({ row }) => row.name))].flatMap((name) => {
    const challenges = pending.filter(({ row }) => row.name === name);
    const begun = challenges.filter(({ row }) => isAmong(row, standing));
    // A value that stays makes a PUT needed anyway, and its TTL may be too long to wait out.
    return begun.length > 0 ? begun : rivals.some((row) => row.name === name) ? challenges : challenges.slice(-1);
  });
}

/** The challenges to answer next, and the steps that write their records. */
export async function planRound(
  context: AcmeContext,
  account: AcmeAccount,
  authorizations: Authorization[],
  places: Map<string, Place>,
): Promise<{ round: Challenge[]; steps: AcmeStep[] }> {
  const { rows = [], order } = context.state.owned;
  const challenges = authorizations.flatMap((authorization) => {
    const [place, { challenge }] = [places.get(authorization.host), authorization];
    return place && challenge ? [{ authorization, url: challenge.url, row: rowOf(place, challenge.value) }] : [];
  });
  await readAnew(context, rows.filter(isStandInRow));
  const standing = await rowsAt(context, [...places.values()]);
  const strange = except(standing, rows);
  const { leftovers, abandoned } = await findLeftovers(context, account, strange, challenges);
  if (leftovers.length > 0) return { round: [], steps: [own({ owned: { rows: [...rows, ...leftovers] } })] };

  const rivals = strange.filter((row) => !isStandInRow(row));
  const pending = challenges.filter(({ authorization }) => authorization.status === "pending");
  const round = chooseRound(pending, standing, except(rivals, abandoned));
  if (round.length === 0) return { round, steps: [] };
  const served = round.map(({ row }) => row);
  const spent = except(rows, served).filter((row) => !isStandInRow(row));
  const unwritten = except(served, standing);
  const inTheWay = rivals.filter((rival) => unwritten.some(({ name }) => name === rival.name));
  if (inTheWay.length > 0 && spent.length > 0) return { round, steps: await planRows(context, spent) };

  const standIns: ValidationRow[] = [];
  for (const row of served)
    standIns.push(...except(await standInsFor(context, order?.request.names ?? [], row), standIns));
  const first = await planRows(context, [], standIns);
  if (hasWrite(first)) return { round, steps: first };
  const leaving = [...spent, ...inTheWay.filter((row) => isAmong(row, abandoned))];
  return {
    round,
    steps: [
      ...first,
      ...(await planWaitForRivals(context, inTheWay, abandoned)),
      ...(unwritten.length > 0 ? await planServed(context, standIns.map(asEdit), "the temporary CNAMEs") : []),
      ...(await planRows(context, leaving, served, { givesWay: except(inTheWay, abandoned).length === 0 })),
    ],
  };
}

/**
 * Pulumi saves nothing of a killed run. A value that answers one of the account's challenges is ours all the same. If that
 * is a pending challenge of another order, it may be a live run's, and counts as `abandoned` only after a wait.
 */
async function findLeftovers(
  context: AcmeContext,
  account: AcmeAccount,
  strange: ValidationRow[],
  challenges: Challenge[],
) {
  const free = strange.filter((row) => !isAmong(row, rowsOfOthers(context, row.domain)));
  const [standIns, values] = [free.filter(isStandInRow), free.filter((row) => !isStandInRow(row))];
  const unknown = except(
    values,
    challenges.map(({ row }) => row),
  );
  const recent = unknown.length > 0 ? await account.recentAuthorizations.get() : [];
  const statusOf = ({ value }: ValidationRow) => recent.find(({ challenge }) => challenge?.value === value)?.status;
  const abandoned = unknown.filter((row) => statusOf(row) === "pending");
  const theirs = unknown.filter((row) => statusOf(row) === undefined);
  return { leftovers: [...standIns, ...except(values, [...abandoned, ...theirs])], abandoned };
}

async function planWaitForRivals(
  context: AcmeContext,
  rivals: ValidationRow[],
  abandoned: ValidationRow[],
): Promise<AcmeStep[]> {
  if (rivals.length === 0) return [];
  const lookedAt = { ...context.state.owned.lookedAt };
  for (const row of rivals) {
    // A value with a long TTL is no running client's, and the authority's cache of it could not be waited out.
    const { ttl = 0 } = (await hostedZone(context, row.domain))?.get(row) ?? {};
    if (ttl * 1000 <= RIVAL_PATIENCE_MS && (lookedAt[row.name] ?? 0) < Date.now())
      lookedAt[row.name] = Date.now() + context.api.pace.scaled(RIVAL_MARGIN_MS);
  }
  const keys = rivals.map((row) => rowKey(row, row.value));
  return [
    own({ owned: { lookedAt } }),
    ...except(rivals, abandoned).map((row) =>
      warning(
        `Leaves ${rowKey(row, row.value)}, which answers no known challenge of this account. If it is still there after five minutes, the challenge is put beside it, which replaces the whole zone. Remove it unless another client needs it.`,
      ),
    ),
    wait(`another client's challenge to go: ${keys.join("; ")}`, { patienceMs: RIVAL_PATIENCE_MS, inFull: true }),
  ];
}
