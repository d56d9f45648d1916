// The DNS of one domain: its zone, and whether its DNSSEC key fits.
import { MijnHostClient } from "../../provider/api/client";
import { isHeld, isTransferring } from "../../provider/api/domain-status";
import { asciiName } from "../../provider/api/names";
import { DomainDetails } from "../../provider/api/types";
import { LiveDns } from "../../provider/dns/live";
import { servedKeys } from "../../provider/dns/live/delegation";
import { Zone } from "../../provider/dns/zone/zone";
import { holdsKey, isSigned } from "../../provider/resources/domain/observe";

export interface DomainDns {
  domain: string;
  /** `unchecked`: it is signed, and its nameservers' keys or the registry's could not be read. */
  keys?: "unfit" | "unchecked";
  /** Absent if it was not asked for, or is not at mijn.host. */
  zone?: Zone;
}

async function judgeKeys(dns: LiveDns | undefined, name: string, domain: DomainDetails): Promise<DomainDns["keys"]> {
  if (!isSigned(domain)) return undefined;
  if (!dns?.isSilent) await dns?.lookUp(name, "NS");
  const answers = dns && !dns.isSilent ? await servedKeys(dns, name, domain.nameservers) : [];
  if (answers.length === 0 || domain.dnssecKeys.length + domain.dnssecDs.length === 0) return "unchecked";
  return answers.every(({ signing }) => signing.some((key) => holdsKey(domain, key))) ? undefined : "unfit";
}

export async function readDomainDns(
  api: MijnHostClient,
  dns: LiveDns | undefined,
  given: string,
  withZone: boolean,
): Promise<DomainDns> {
  const name = asciiName(given);
  const domain = await api.domains.get(name);
  if (!isHeld(domain) || isTransferring(domain)) return { domain: name };
  const zone = domain.managedDns && withZone ? new Zone(name, await api.dns.records(name)) : undefined;
  return { domain: name, keys: await judgeKeys(dns, name, domain), zone };
}
