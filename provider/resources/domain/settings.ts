// Reading and changing the settings of a domain that the account holds.
import { DomainUpdate } from "../../api/domains";
import { asciiName } from "../../api/names";
import { DomainContactIds, DomainDetails } from "../../api/types";
import { unmetInputs } from "../../framework/diff";
import { Context, Refusal } from "../../framework/lifecycle";
import { readBack, writeUnlessDone } from "../../framework/writes";
import { Inputs, inputs } from "./fields";
import { isCancelled } from "./status";

export const OWN_NAMESERVERS = "default-mijnhost";
const SETTINGS = ["contacts", "nameserverProfile", "locked", "dnssec", "forwarder", "tags", "autoRenew"];

const sortedNames = (names: string[]) => [...new Set(names.map(asciiName))].sort();

export const domainOutputs = (domain: DomainDetails) => ({
  status: domain.status.toLowerCase(),
  renewalDate: domain.renewalDate ?? "",
  nameservers: sortedNames(domain.nameservers),
  dnssecDs: domain.dnssecDs.toSorted((a, b) => a.keytag - b.keytag || a.digestType - b.digestType),
});

/** The details give host names and no alias, so the profile is the one whose hosts they are. */
async function profileInUse({ api }: Context, domain: DomainDetails, declared: string): Promise<string> {
  if (domain.managedDns && declared.toLowerCase() === OWN_NAMESERVERS) return declared;
  const hosts = sortedNames(domain.nameservers).join();
  const fitting = (await api.nameservers.list()).filter(
    ({ nameservers }) => sortedNames(nameservers.map(({ hostname }) => hostname)).join() === hosts,
  );
  const profile = fitting.find(({ alias }) => alias.toLowerCase() === declared.toLowerCase()) ?? fitting[0];
  return profile?.alias ?? (domain.managedDns ? OWN_NAMESERVERS : `(${hosts})`);
}

/** The settings in the form of inputs, as far as `declared` manages them. */
export async function observeSettings(
  context: Context,
  domain: DomainDetails,
  declared: Partial<Inputs>,
): Promise<Partial<Inputs>> {
  const roles = Object.entries(declared.contacts ?? {}) as [keyof DomainContactIds, string][];
  const key = domain.dnssecKeys.find(({ pubKey }) => pubKey === declared.dnssec?.pubKey) ?? domain.dnssecKeys[0];
  return {
    // The documented details have no billing contact.
    contacts:
      declared.contacts &&
      Object.fromEntries(roles.map(([role, id]) => [role, domain.contacts[role] ?? (role === "billing" ? id : "0")])),
    nameserverProfile: declared.nameserverProfile && (await profileInUse(context, domain, declared.nameserverProfile)),
    locked: domain.isLocked,
    dnssec: declared.dnssec && { enabled: domain.dnssecEnabled, ...(declared.dnssec.pubKey === undefined ? {} : key) },
    forwarder: declared.forwarder && { enabled: domain.forwarder !== undefined, type: 301, ...domain.forwarder },
    tags: domain.tags.toSorted(),
    autoRenew: !isCancelled(domain),
  };
}

export async function unmetSettings(
  context: Context,
  domain: DomainDetails,
  wanted: Partial<Inputs>,
): Promise<string[]> {
  const unmet = unmetInputs(inputs, await observeSettings(context, domain, wanted), wanted).filter((key) =>
    SETTINGS.includes(key),
  );
  if (unmet.includes("locked") && !domain.isLockable)
    throw new Refusal("locked", `${domain.domain} cannot be locked, as its registry has no lock. Omit locked.`);
  if (unmet.includes("forwarder") && domain.forwarderBlockedByHosting)
    throw new Refusal("forwarder", `A hosting package manages the forwarder of ${domain.domain}. Omit forwarder.`);
  return unmet;
}

export async function refuseUnknownReferences(
  { api }: Context,
  { nameserverProfile, contacts }: Partial<Inputs>,
): Promise<void> {
  if (
    nameserverProfile !== undefined &&
    nameserverProfile.toLowerCase() !== OWN_NAMESERVERS &&
    !(await api.nameservers.find(nameserverProfile))
  ) {
    const aliases = new Set([OWN_NAMESERVERS, ...(await api.nameservers.list()).map(({ alias }) => alias)]);
    throw new Refusal(
      "nameserverProfile",
      `This account has no nameserver profile "${nameserverProfile}". Choose from: ${[...aliases].join(", ")}.`,
    );
  }
  for (const id of new Set(Object.values(contacts ?? {}))) {
    if (id !== "0" && !(await api.contacts.find(id)))
      throw new Refusal("contacts", `This account has no contact profile ${id}. Use a ContactProfile's profileId.`);
  }
}

export async function applySettings(context: Context, domain: DomainDetails, wanted: Inputs): Promise<DomainDetails> {
  const { domains } = context.api;
  const name = wanted.domainName;
  const unmet = await unmetSettings(context, domain, wanted);
  if (unmet.length === 0) return domain;
  const due = <K extends keyof Inputs>(key: K) => (unmet.includes(key) ? wanted[key] : undefined);
  await refuseUnknownReferences(context, { nameserverProfile: due("nameserverProfile"), contacts: due("contacts") });
  const renews = async () => !isCancelled(await domains.get(name));
  const dnssec = due("dnssec");
  const changes: DomainUpdate = {
    profile: due("contacts"),
    nameserver: due("nameserverProfile"),
    dnssec: dnssec && { ...dnssec, protocol: dnssec.pubKey === undefined ? undefined : 3 },
    forwarder: due("forwarder"),
    tags: due("tags"),
  };
  // A lock or a cancellation may block other changes, so they are lifted first and set last.
  if (due("autoRenew") === true) await writeUnlessDone(domains.undoCancel(name), renews);
  if (due("locked") === false) await domains.update(name, { isLocked: false });
  if (Object.values(changes).some((change) => change !== undefined)) await domains.update(name, changes);
  if (due("locked") === true) await domains.update(name, { isLocked: true });
  if (due("autoRenew") === false) await writeUnlessDone(domains.cancel(name), async () => !(await renews()));
  const read = async () => {
    const found = await domains.get(name);
    return { found, left: await unmetSettings(context, found, wanted) };
  };
  return (await readBack(context, name, read, ({ left }) => left)).found;
}
