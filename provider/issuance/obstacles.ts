// What would stop an authority from issuing, paid or free. What is certain is refused, and what is likely is warned of.
import { isTransferring } from "../api/domain-status";
import { ignoring } from "../api/errors";
import { asciiName } from "../api/names";
import { isMijnHosts } from "../dns/moves/nameservers";
import { setKey } from "../dns/records/record-set";
import { describeSilence, lookUpLive } from "../dns/steps/live";
import { expectedNameservers } from "../dns/steps/publication";
import { WritingContext } from "../dns/steps/zones";
import { isDomainChanging } from "../facts/domain";
import { isRefused, refuse, Step, warning } from "../framework/resource/steps";
import { checkCaa, Issuer } from "./caa";
import { diversionOf, domainOf, hostedZone } from "./public-records";

/** Where a validation record is to be written. */
export interface Place {
  domain: string;
  name: string;
}

const IN_THIS_RUN = "If another resource of this run mends that, make this one depend on it.";

/** Whether the world asks mijn.host for this zone. */
async function checkDelegation(context: WritingContext, domain: string): Promise<Step[]> {
  if (isDomainChanging(context.program, domain)) return [];
  const held = await domainOf(context, domain);
  if (held && isTransferring(held))
    return [
      refuse(
        `The transfer of ${domain} is still pending, so DNS does not serve its zone at mijn.host yet. Run again once it has completed.`,
      ),
    ];
  const asked = (await lookUpLive(context, domain, "NS"))?.map(asciiName);
  if (asked?.length === 0)
    return [
      warning(
        `DNS shows no nameservers for ${domain}, so an authority may not find its zone. For a new domain, that passes by itself.`,
      ),
    ];
  if (!asked || asked.some(isMijnHosts)) return [];
  const expected = await context.shared(expectedNameservers, domain).get().catch(ignoring("forbidden"));
  if (!expected || expected.some((name) => asked.includes(asciiName(name)))) return [];
  return [
    refuse(
      `DNS sends queries for ${domain} to ${asked.join(", ")}, so a validation record at mijn.host is not seen. Point the domain at mijn.host's nameservers, and run again once DNS shows that. If only your own network sees it so, set mijnhost:dnsServer to a public resolver.`,
    ),
  ];
}

async function checkPlace(context: WritingContext, { domain, name }: Place): Promise<Step[]> {
  const zone = await hostedZone(context, domain);
  if (!zone) return [];
  const diversion = diversionOf(context, zone, name);
  if (!diversion) return checkDelegation(context, domain);
  return [
    refuse(
      `The ${setKey(diversion)} record hides all below it in ${domain}, a validation record too. Remove it, or validate in the zone that it leads to.`,
    ),
  ];
}

export async function findObstacles(
  context: WritingContext,
  names: readonly string[],
  places: Place[],
  issuer: Issuer,
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const name of names) steps.push(...(await checkCaa(context, name, issuer)));
  for (const place of places) steps.push(...(await checkPlace(context, place)));
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
}

/** The obstacles as the steps before an order. */
export const beforeOrder = (context: WritingContext, obstacles: Step[]): Step[] => [
  ...obstacles.map((step) => (isRefused(step) ? refuse(`Nothing was ordered. ${step.reason} ${IN_THIS_RUN}`) : step)),
  ...describeSilence(context),
];

/** The obstacles in words, for the error of a wait that times out. */
export const asHint = (obstacles: Step[]): string =>
  obstacles.map((step) => (isRefused(step) ? step.reason : step.says)).join(" ");
