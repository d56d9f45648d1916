// What new hosts mean for the domains that use a profile. Whether mijn.host moves those along is not known.
import { isHeld, showsDnssec } from "../../api/domain-status";
import { asciiName } from "../../api/names";
import { DomainDetails } from "../../api/types";
import { isSameHosts, sortedNames } from "../../dns/moves/nameservers";
import { unlessConfirmed, whyNotMove } from "../../dns/moves/safe-order";
import { describeSilence } from "../../dns/steps/live";
import { DomainFact } from "../../facts/domain";
import { tokenFor } from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { note, Step, warning } from "../../framework/resource/steps";
import { Freshness } from "../../shared/freshness";

type Hosts = readonly { hostname: string }[];
type ProfileContext = PlanContext<{ alias: string; nameservers: Hosts; confirmChange?: string }, object, object>;

/** Only a domain's details give its nameservers. */
const allDomains = sharedRead(async (api) => {
  const found = await Promise.all((await api.domains.list()).map(({ domain }) => api.domains.find(domain)));
  return found.filter(isHeld);
});

export const namesOf = (hosts: Hosts): string[] => sortedNames(hosts.map(({ hostname }) => hostname));
const listed = (domains: DomainDetails[]) => sortedNames(domains.map(({ domain }) => domain)).join(", ");

async function usersOf(context: ProfileContext, hosts: string[], freshness?: Freshness) {
  return (await context.shared(allDomains).get(freshness)).filter(({ nameservers }) => isSameHosts(nameservers, hosts));
}

const FOLLOWING = "A Domain of this stack that names this profile follows in this run.";

/** `found` are the hosts that the profile has now. */
export async function planUsers(context: ProfileContext, found: Hosts | undefined): Promise<Step[]> {
  const { inputs, olds } = context;
  if (!found) return [];
  if (!inputs.nameservers)
    return [
      note(
        "The hosts are not known yet. If they change, `up` will stop here for any domain on them that uses DNSSEC.",
        { unknown: true },
      ),
    ];
  const [present, wanted, former] = [namesOf(found), namesOf(inputs.nameservers), namesOf(olds.nameservers ?? found)];
  if (isSameHosts(present, wanted)) {
    const left = isSameHosts(former, wanted) ? [] : await usersOf(context, former, context.freshness);
    const says = `These domains are still on the old hosts: ${listed(left)}. ${FOLLOWING} For one in another stack, run \`pulumi up --refresh\` there. Move any other in the control panel.`;
    return left.length > 0 ? [warning(says)] : [];
  }
  const users = await usersOf(context, present);
  const reasons: string[] = [];
  for (const user of users) {
    const name = asciiName(user.domain);
    const registry = { signed: showsDnssec(user), oldDs: context.program.find(DomainFact, name)?.oldDs };
    const reason = await whyNotMove(context, name, registry, "keep the hosts as they were");
    if (reason) reasons.push(reason);
  }
  const token = tokenFor(JSON.stringify([present, wanted, listed(users)]));
  return [
    ...(reasons.length > 0 ? [unlessConfirmed(context, token, reasons.join("\n"))] : []),
    ...(users.length > 0
      ? [warning(`These domains use the old hosts, and may stay on them: ${listed(users)}. ${FOLLOWING}`)]
      : []),
    ...describeSilence(context),
  ];
}
