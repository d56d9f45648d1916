// Where the challenge records go, and when the authority may look at them.
import { nameAndParents } from "../../dns/records/names";
import { ValidationRow } from "../../dns/records/validation-rows";
import { askNameservers, describeNameservers } from "../../dns/steps/publication";
import { Edit } from "../../dns/zone/edits";
import { AuthorityLookedFact } from "../../facts/challenge";
import { isDomainChanging } from "../../facts/domain";
import { Context } from "../../framework/resource/context";
import { refuse, Refuse, wait } from "../../framework/resource/steps";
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

/** When the authority last looked at one of these names, for this certificate or another of the stack. */
function lastLook({ program, state }: AcmeContext, rows: ValidationRow[]): number {
  const timesAt = (name: string) => [
    state.owned.lookedAt?.[name] ?? 0,
    ...program.findAll(AuthorityLookedFact, name).map(({ at }) => at),
  ];
  return Math.max(...rows.flatMap(({ name }) => timesAt(name)));
}

export const asEdit = (row: ValidationRow) => ({ ...row, present: [row.value], absent: [] });

/** The wait until the nameservers serve these edits. If they cannot be asked, it lasts a fixed time. */
export async function planServed(
  context: Context,
  edits: (Edit & { domain: string })[],
  what: string,
  round?: number,
): Promise<AcmeStep[]> {
  const lagging = { behind: [] as string[], cached: [] as string[], silent: [] as string[] };
  for (const domain of new Set(edits.map((edit) => edit.domain))) {
    const { behind, cached, silent } = await askNameservers(
      context,
      domain,
      edits.filter((edit) => edit.domain === domain),
    );
    lagging.behind.push(...behind);
    lagging.cached.push(...cached);
    lagging.silent.push(...silent);
  }
  const hint = describeNameservers(lagging);
  if (lagging.behind.length > 0) return [wait(`the nameservers to serve ${what}`, { hint })];
  const says = `${hint} So the run goes on three minutes after each write.`;
  return hint
    ? [wait(`${what} to be published`, { says, warns: true, round, patienceMs: BLIND_WAIT_MS, inFull: true })]
    : [];
}

/** The waits before the authority is asked. Failed validations are limited, so it must not look too early. */
export async function planWaits(context: AcmeContext, rows: ValidationRow[], names: string): Promise<AcmeStep[]> {
  let ttl = CHALLENGE_TTL;
  for (const row of rows) ttl = Math.max(ttl, (await hostedZone(context, row.domain))?.get(row)?.ttl ?? 0);
  const mayBeCached = Date.now() < lastLook(context, rows) + context.api.pace.scaled(ttl * 1000);
  return [
    ...(await planServed(context, rows.map(asEdit), `the challenge for ${names}`, context.state.owned.lastWrite?.at)),
    ...(mayBeCached ? [wait(`the previous challenge record to expire before proving ${names}`)] : []),
  ];
}
