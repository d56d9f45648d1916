// What an import or `get` finds of a domain: every setting that a program could declare without changing it.
import { ignoring } from "../../api/errors";
import { DomainDetails } from "../../api/types";
import { Context } from "../../framework/context";
import { Props, withoutUndefined } from "../../framework/field";
import { inputs } from "./fields";
import { fittingProfiles, observeSettings, OWN_NAMESERVERS } from "./settings";

async function nameserverProfileOf(context: Context, domain: DomainDetails): Promise<string | undefined> {
  if (domain.managedDns && !domain.whitelabelNs) return OWN_NAMESERVERS;
  return (await fittingProfiles(context, domain).catch(ignoring("forbidden")))?.[0];
}

/** The keys of a zone at mijn.host are mijn.host's to change, and the input holds no more than one. */
function dnssecOf({ dnssecEnabled: enabled, dnssecKeys, managedDns }: DomainDetails) {
  const withKey = { enabled, ...dnssecKeys[0] };
  const takesKey = enabled && !managedDns && dnssecKeys.length === 1;
  return takesKey && inputs.shape.dnssec.safeParse(withKey).success ? withKey : { enabled };
}

export async function settingsForImport(context: Context, domain: DomainDetails): Promise<Props> {
  const contacts = withoutUndefined({ ...domain.contacts });
  const forwarder = { enabled: domain.forwarder !== undefined, ...domain.forwarder };
  return {
    ...(await observeSettings(context, domain, {})),
    contacts: Object.keys(contacts).length > 0 ? inputs.shape.contacts.safeParse(contacts).data : undefined,
    nameserverProfile: await nameserverProfileOf(context, domain),
    dnssec: dnssecOf(domain),
    forwarder: domain.forwarderBlockedByHosting ? undefined : inputs.shape.forwarder.safeParse(forwarder).data,
  };
}
