// Where the challenge records go, and when the authority may look at them.
import { AcmeAccount, Authorization } from "../../acme/account";
import { nameAndParents } from "../../dns/records/names";
import { rowKey, ValidationRow } from "../../dns/records/validation-rows";
import { askNameservers, describeNameservers } from "../../dns/steps/publication";
import { except, rowsOfOthers } from "../../dns/steps/validation";
import { AuthorityLookedFact } from "../../facts/challenge";
import { isDomainChanging } from "../../facts/domain";
import { own, refuse, Refuse, wait, warning } from "../../framework/resource/steps";
import { Place } from "../../issuance/obstacles";
import { domainOf, endOfChain, hostedZone, publicValues } from "../../issuance/public-records";
import { AcmeContext, AcmeStep } from "./fields";

export const CHALLENGE_TTL = 60;
/** Over three times the one known measurement of how long mijn.host takes to publish. */
const BLIND_WAIT_MS = 180_000;

async function placeChallenge(context: AcmeContext, host: string): Promise<Place | Refuse> {
  const start = `_acme-challenge.${host}`;
  // A domain may have arrived since the list was read.
  if (!(await domainOf(context, host)) && !context.state.owned.order) await domainOf(context, host, context.freshness);
  const name = await endOfChain(context, start);
  if (name === undefined) return refuse(`The CNAME records at ${start} go round in a circle. Correct them.`);
  const zone = await hostedZone(context, (await domainOf(context, name))?.domain);
  if (zone) return { domain: zone.domain, name };
  const isUnasked = !(await publicValues(context, name, "CNAME"));
  const former = context.state.owned.issued?.places?.[host];
  if (isUnasked && former && (await hostedZone(context, former.domain))) return former;
  const reason = isUnasked
    ? `This account's list of domains has no zone at mijn.host for ${host}, and DNS could not show whether ${name} is a CNAME into one. Check the name, that the API key may list domains, and mijnhost:dnsServer.`
    : name === start
      ? `No zone at mijn.host in this account holds ${host}. Correct the name or, if its DNS is elsewhere, give ${start} a CNAME there to a name in one of this account's zones.`
      : `${start} is a CNAME to ${name}, which no zone at mijn.host in this account holds. Point it into one, or remove it.`;
  const coming = nameAndParents(name).find((each) => isDomainChanging(context.program, each));
  return refuse(
    reason,
    coming ? { says: `${coming} changes in this run, so its zone is not known yet.`, unknown: true } : undefined,
  );
}

/** The place for each name, which it shares with its wildcard. */
export async function placeChallenges(context: AcmeContext, names: readonly string[]) {
  const [places, refusals] = [new Map<string, Place>(), [] as Refuse[]];
  for (const host of new Set(names.map((name) => name.replace(/^\*\./, "")))) {
    const place = await placeChallenge(context, host);
    if ("domain" in place) places.set(host, place);
    else refusals.push(place);
  }
  return { places, refusals };
}

export const rowOf = (place: Place, value: string): ValidationRow => ({ ...place, type: "TXT", value });

interface Leftovers {
  ours: ValidationRow[];
  theirs: ValidationRow[];
}

/** Pulumi saves nothing of a killed run. A value that answers one of the account's challenges is ours all the same. */
export async function findLeftovers(
  context: AcmeContext,
  account: AcmeAccount,
  authorizations: Authorization[],
  places: Place[],
): Promise<Leftovers> {
  const { rows = [] } = context.state.owned;
  const found: ValidationRow[] = [];
  for (const place of places) {
    const values = (await hostedZone(context, place.domain))?.valuesOf({ ...place, type: "TXT" }) ?? [];
    found.push(
      ...except(
        values.map((value) => rowOf(place, value)),
        [...rows, ...found, ...rowsOfOthers(context, place.domain)],
      ),
    );
  }
  const known = authorizations.map(({ challenge }) => challenge?.value);
  if (found.some(({ value }) => !known.includes(value))) known.push(...(await account.recentValues.get()));
  const ours = found.filter(({ value }) => known.includes(value));
  return { ours, theirs: except(found, ours) };
}

export function planLeftovers({ state }: AcmeContext, { ours, theirs }: Leftovers): AcmeStep[] {
  return [
    own({ owned: { rows: [...(state.owned.rows ?? []), ...ours] } }),
    ...theirs.map((row) =>
      warning(
        `Leaves ${rowKey(row, row.value)}, which answers no known challenge of this account. While it is there, a challenge replaces the whole zone, so remove it unless another client needs it.`,
      ),
    ),
  ];
}

/** When the authority last looked at one of these names, for this certificate or another of the stack. */
function lastLook({ program, state }: AcmeContext, rows: ValidationRow[]): number {
  const timesAt = (name: string) => [
    state.owned.lookedAt?.[name] ?? 0,
    ...program.findAll(AuthorityLookedFact, name).map(({ at }) => at),
  ];
  return Math.max(...rows.flatMap(({ name }) => timesAt(name)));
}

/** The waits before the authority is asked. Failed validations are limited, so it must not look too early. */
export async function planWaits(context: AcmeContext, rows: ValidationRow[], names: string): Promise<AcmeStep[]> {
  const lagging = { behind: [] as string[], cached: [] as string[], silent: [] as string[] };
  let ttl = CHALLENGE_TTL;
  for (const domain of new Set(rows.map((row) => row.domain))) {
    const edits = rows
      .filter((row) => row.domain === domain)
      .map((row) => ({ ...row, present: [row.value], absent: [] }));
    const { behind, cached, silent } = await askNameservers(context, domain, edits);
    lagging.behind.push(...behind);
    lagging.cached.push(...cached);
    lagging.silent.push(...silent);
    const zone = await hostedZone(context, domain);
    ttl = Math.max(ttl, ...edits.map((edit) => zone?.get(edit)?.ttl ?? 0));
  }
  const hint = describeNameservers(lagging);
  if (lagging.behind.length > 0) return [wait(`the nameservers to serve the challenge for ${names}`, { hint })];
  const blind = {
    says: `${hint} So the authority is asked after three minutes.`,
    warns: true,
    patienceMs: BLIND_WAIT_MS,
  };
  const mayBeCached = Date.now() < lastLook(context, rows) + context.api.pace.scaled(ttl * 1000);
  return [
    ...(hint ? [wait(`the challenge for ${names} to be published`, blind)] : []),
    ...(mayBeCached ? [wait(`the previous challenge record to expire before proving ${names}`)] : []),
  ];
}
