import { hasFailed, isHeld, isTransferring } from "../../provider/api/domain-status";
import { ignoring } from "../../provider/api/errors";
import { asciiName } from "../../provider/api/names";
import { DomainDetails } from "../../provider/api/types";
import { Inputs } from "../../provider/resources/domain/fields";
import { MijnHostError } from "../../provider/shared/errors";
import { Found, leftOut, Reader, together } from "./reader";

/** What the domain has, and its inputs do not say. */
function gapsOf(name: string, domain: DomainDetails, inputs: Partial<Inputs>): string[] {
  if (isTransferring(domain)) return [`The settings of ${name} are left out, as its transfer is still under way.`];
  const { nameservers, forwarder, forwarderBlockedByHosting, managedDns, dnssecEnabled, dnssecKeys } = domain;
  return [
    !inputs.nameserverProfile &&
      `The nameservers of ${name} (${nameservers.join(", ")}) are left out, as no nameserver profile was found that has them. To manage them, declare a NameserverProfile and name it in nameserverProfile.`,
    !inputs.forwarder &&
      (forwarderBlockedByHosting
        ? `The forwarder of ${name} is left out, as a hosting package manages it.`
        : `The forwarder of ${name} (${forwarder?.type} to ${forwarder?.url}) is left out, as the input takes only a 301, 302 or 303 to an http or https URL.`),
    dnssecEnabled &&
      !managedDns &&
      dnssecKeys.length > 0 &&
      !inputs.dnssec?.pubKey &&
      `The DNSSEC keys of ${name} are left out, as the input takes only one key, with an algorithm that it knows.`,
  ].filter((note) => note !== false);
}

async function readDomain(reader: Reader, name: string) {
  const domain = await reader.api.domains.get(name);
  if (!isHeld(domain)) {
    const reason = hasFailed(domain) ? "its transfer or order has failed" : "its order is not finished";
    return { found: leftOut(`The domain ${name} is left out: ${reason}.`) };
  }
  const found = await reader.read("Domain", name, name);
  const gaps = found.items.flatMap(({ inputs }) => gapsOf(name, domain, inputs));
  if (!domain.managedDns) gaps.push(`The records of ${name} are left out, as its zone is not at mijn.host.`);
  const lacksContacts = !isTransferring(domain) && found.items.some(({ inputs }) => !inputs.contacts);
  return { found: together([found, leftOut(...gaps)]), hasZone: domain.managedDns, lacksContacts };
}

async function readZone(reader: Reader, name: string): Promise<Found> {
  const found = await reader.read("DnsZone", name, name).catch(ignoring("forbidden"));
  if (!found) return leftOut(`The records of ${name} are left out, as the API key may not read them.`);
  const ignored = found.items.flatMap(
    ({ inputs }) => (inputs.ignoreRecords ?? []) as { name: string; type?: string }[],
  );
  if (ignored.length === 0) return found;
  const listed = ignored.map((set) => `${set.name} ${set.type ?? ""}`.trim()).join(", ");
  const note = `These records of ${name} cannot be declared, so they are in ignoreRecords and stay as they are: ${listed}.`;
  return together([found, leftOut(note)]);
}

export async function readDomains(reader: Reader, wanted: string[] | undefined): Promise<Found> {
  const { api, progress } = reader;
  const held = (await api.domains.list()).map(({ domain }) => asciiName(domain)).sort();
  const missing = wanted?.filter((name) => !held.includes(name)) ?? [];
  if (missing.length > 0)
    throw new MijnHostError(`This account has no domain ${missing.join(", ")}. Check the spelling and the API key.`);
  const names = wanted ?? held;
  const domains = await progress.each(
    names,
    (name) => `Domain ${name}`,
    (name) => readDomain(reader, name),
  );
  const zones = await progress.each(
    names.filter((_, index) => domains[index]?.hasZone),
    (name) => `DnsZone ${name}`,
    (name) => readZone(reader, name),
  );
  const withoutContacts = names.filter((_, index) => domains[index]?.lacksContacts);
  const notes = withoutContacts.length > 0 ? [`The API shows no contacts for ${withoutContacts.join(", ")}.`] : [];
  return together([...domains.map(({ found }) => found), ...zones, leftOut(...notes)]);
}
