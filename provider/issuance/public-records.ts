// The records that an authority will see: from the account's zones as this run will leave them, and else from live DNS.
import { ignoring } from "../api/errors";
import { asciiName } from "../api/names";
import { isWithin, nameAndParents } from "../dns/records/names";
import { SetName } from "../dns/records/record-set";
import { valuesAfterRun } from "../dns/steps/declarations";
import { lookUpLive } from "../dns/steps/live";
import { readZone, WritingContext } from "../dns/steps/zones";
import { Zone } from "../dns/zone/zone";
import { Context } from "../framework/resource/context";
import { sharedRead } from "../framework/resource/shared-read";
import { Freshness } from "../shared/freshness";

const LONGEST_CHAIN = 8;

const domainList = sharedRead(async (api) =>
  ((await api.domains.list().catch(ignoring("forbidden"))) ?? []).map(({ domain, status }) => ({
    domain: asciiName(domain),
    status,
  })),
);

/** The account's domain that a name lies in. */
export async function domainOf(context: Context, name: string, freshness: Freshness = "any") {
  const domains = (await context.shared(domainList).get(freshness)).filter(({ domain }) => isWithin(name, domain));
  return domains.sort((a, b) => b.domain.length - a.domain.length)[0];
}

/** Undefined unless mijn.host holds that zone. */
export async function hostedZone(context: WritingContext, domain: string | undefined): Promise<Zone | undefined> {
  const zone = domain === undefined ? undefined : await readZone(context, domain, (reader) => reader.view());
  return zone instanceof Zone ? zone : undefined;
}

/** The set that keeps the zone from answering for this name, if any. */
export function diversionOf(context: Context, zone: Zone, name: string): SetName | undefined {
  const within = nameAndParents(name).filter((each) => isWithin(each, zone.domain));
  const delegations = within.filter((each) => each !== zone.domain).map((each) => ({ name: each, type: "NS" }));
  const redirections = within.slice(1).map((each) => ({ name: each, type: "DNAME" }));
  return [...delegations, ...redirections].find((set) => valuesAfterRun(context, zone, set).length > 0);
}

export async function publicValues(
  context: WritingContext,
  name: string,
  type: string,
  followed = 0,
): Promise<string[] | undefined> {
  const zone = await hostedZone(context, (await domainOf(context, name))?.domain);
  if (!zone || diversionOf(context, zone, name)) return lookUpLive(context, name, type);
  const [alias] =
    type === "CNAME" || followed === LONGEST_CHAIN ? [] : valuesAfterRun(context, zone, { name, type: "CNAME" });
  return alias
    ? publicValues(context, alias.slice(0, -1), type, followed + 1)
    : valuesAfterRun(context, zone, { name, type });
}

/** The name at which a chain of CNAMEs ends. */
export async function endOfChain(context: WritingContext, name: string, followed = 0): Promise<string | undefined> {
  const [alias] = (await publicValues(context, name, "CNAME")) ?? [];
  if (!alias) return name;
  return followed === LONGEST_CHAIN ? undefined : endOfChain(context, alias.slice(0, -1), followed + 1);
}
