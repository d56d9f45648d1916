// The nameservers that a Domain's nameserverProfile stands for.
import { isMijnHosts, isOwnProfile } from "../../dns/moves/nameservers";
import { ProfileFact } from "../../facts/nameserver-profile";
import { Program } from "../../framework/program/fact";
import { DomainContext } from "./fields";

/** The hosts that the program gives a profile, and whether this run has yet to write them. */
export function declaredHosts(program: Program, alias: string | undefined) {
  const profile = alias === undefined ? undefined : program.find(ProfileFact, alias.toLowerCase());
  return profile?.hosts && { hosts: profile.hosts, areComing: profile.changes };
}

/** The hosts that an order or a move asks for. Undefined for mijn.host's own. */
export async function destination({ api, program, inputs: { nameserverProfile: alias } }: DomainContext) {
  if (isOwnProfile(alias)) return undefined;
  const profiles = await api.nameservers.list();
  const profile = profiles.find((each) => (alias ? each.alias.toLowerCase() === alias.toLowerCase() : each.isDefault));
  const hosts = declaredHosts(program, alias)?.hosts ?? profile?.nameservers.map(({ hostname }) => hostname);
  if (isOwnProfile(profile?.alias) || (hosts?.length && hosts.every(isMijnHosts))) return undefined;
  return hosts ?? (alias === undefined ? undefined : []);
}
