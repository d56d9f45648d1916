// A domain's details, in the form of the resource's inputs and outputs.
import { isCancelled, showsDnssec } from "../../api/domain-status";
import { ignoring } from "../../api/errors";
import { asciiName } from "../../api/names";
import { DnssecKey, DomainContactIds, DomainDetails } from "../../api/types";
import { isOwnProfile, isSameHosts, OWN_NAMESERVERS, sortedNames } from "../../dns/moves/nameservers";
import { isSameKey, standsFor } from "../../dns/records/dnssec";
import { Context } from "../../framework/resource/context";
import { Props, withoutUndefined } from "../../framework/resource/field";
import { inputs, Inputs, Settings } from "./fields";

/** Where the API shows nothing of DNSSEC, it is as it was `sent`. */
export const isSigned = (domain: DomainDetails, sent: Settings = {}): boolean =>
  dnssecInUse(domain, undefined, sent.dnssec)?.enabled ?? false;

export const keyIn = (dnssec: Settings["dnssec"]): DnssecKey | undefined =>
  dnssec?.enabled && dnssec.pubKey !== undefined ? (dnssec as DnssecKey) : undefined;

export const domainOutputs = (domain: DomainDetails) => ({
  status: domain.status.toLowerCase(),
  renewalDate: domain.renewalDate ?? "",
  nameservers: sortedNames(domain.nameservers),
  dnssecDs: domain.dnssecDs.toSorted((a, b) => a.keytag - b.keytag || a.digestType - b.digestType),
});

/** The details give host names and no alias, so the profile is the one whose hosts they are. */
async function fittingProfiles({ api }: Context, domain: DomainDetails): Promise<string[]> {
  return (await api.nameservers.list())
    .filter(({ nameservers }) =>
      isSameHosts(
        nameservers.map(({ hostname }) => hostname),
        domain.nameservers,
      ),
    )
    .map(({ alias }) => alias);
}

async function profileInUse(context: Context, domain: DomainDetails, declared: string, sent?: string) {
  if (domain.managedDns && isOwnProfile(declared)) return declared;
  if (!domain.managedDns && domain.nameservers.length === 0) return isOwnProfile(sent) ? "()" : sent;
  const aliases = await fittingProfiles(context, domain);
  const alias = aliases.find((each) => each.toLowerCase() === declared.toLowerCase()) ?? aliases[0];
  return alias ?? (domain.managedDns ? OWN_NAMESERVERS : `(${sortedNames(domain.nameservers).join()})`);
}

/** Whether the registry holds this key, by its keys or else by its DS records. */
export function holdsKey({ domain, dnssecKeys, dnssecDs }: DomainDetails, key: DnssecKey): boolean {
  return dnssecKeys.length > 0
    ? dnssecKeys.some((each) => isSameKey(each, key))
    : dnssecDs.some((ds) => standsFor(ds, key, asciiName(domain)));
}

function dnssecInUse(domain: DomainDetails, declared: Settings["dnssec"], sent: Settings["dnssec"]): Inputs["dnssec"] {
  const { dnssecKeys, dnssecDs, notShown } = domain;
  const showsKeys = dnssecKeys.length + dnssecDs.length > 0;
  const showsFlag = !notShown?.includes("dnssecEnabled");
  if (!showsKeys && !showsFlag) return sent;
  const enabled = showsDnssec(domain);
  const key = keyIn(declared);
  if (!enabled || !key) return { enabled };
  return { ...(!showsKeys ? keyIn(sent) : holdsKey(domain, key) ? key : dnssecKeys[0]), enabled };
}

/** The settings as far as `declared` manages them. One that the API does not show is taken to be as it was `sent`. */
export async function observeSettings(
  context: Context,
  domain: DomainDetails,
  declared: Settings,
  sent: Settings = {},
): Promise<Settings> {
  const shown = <T>(field: string, value: T, instead: T | undefined) =>
    domain.notShown?.includes(field) ? instead : value;
  const roles = Object.keys(declared.contacts ?? {}) as (keyof DomainContactIds)[];
  const contacts = roles.map(
    (role) => [role, shown(`contacts.${role}`, domain.contacts[role] ?? "0", sent.contacts?.[role])] as const,
  );
  const forwarder = { enabled: domain.forwarder !== undefined, type: 301, ...domain.forwarder };
  return {
    contacts: declared.contacts && Object.fromEntries(contacts),
    nameserverProfile:
      declared.nameserverProfile &&
      (await profileInUse(context, domain, declared.nameserverProfile, sent.nameserverProfile)),
    locked: shown("isLocked", domain.isLocked, sent.locked),
    dnssec: declared.dnssec && dnssecInUse(domain, declared.dnssec, sent.dnssec),
    forwarder: declared.forwarder && shown("forwarder", forwarder, sent.forwarder),
    tags: shown<readonly string[]>("tags", domain.tags.toSorted(), sent.tags),
    autoRenew: !isCancelled(domain),
  };
}

async function nameserverProfileOf(context: Context, domain: DomainDetails): Promise<string | undefined> {
  if (domain.managedDns && !domain.whitelabelNs) return OWN_NAMESERVERS;
  return (await fittingProfiles(context, domain).catch(ignoring("forbidden")))?.[0];
}

/**
 * An import declares the key only if DNS is elsewhere and there is exactly one. mijn.host changes its own keys itself.
 */
function dnssecOf(domain: DomainDetails) {
  const { dnssecKeys, managedDns } = domain;
  const found = dnssecInUse(domain, undefined, undefined);
  const withKey = { ...found, ...dnssecKeys[0] };
  return !managedDns && dnssecKeys.length === 1 && inputs.shape.dnssec.safeParse(withKey).success ? withKey : found;
}

/** What a look-up finds of a domain: every setting that a program could declare without changing it. */
export async function settingsForImport(context: Context, domain: DomainDetails): Promise<Props> {
  const contacts = withoutUndefined({ ...domain.contacts });
  const forwarder = { enabled: domain.forwarder !== undefined, ...domain.forwarder };
  const skipsForwarder = domain.forwarderBlockedByHosting || domain.notShown?.includes("forwarder");
  return {
    ...(await observeSettings(context, domain, {})),
    contacts: Object.keys(contacts).length > 0 ? inputs.shape.contacts.safeParse(contacts).data : undefined,
    nameserverProfile: await nameserverProfileOf(context, domain),
    dnssec: dnssecOf(domain),
    forwarder: skipsForwarder ? undefined : inputs.shape.forwarder.safeParse(forwarder).data,
  };
}
