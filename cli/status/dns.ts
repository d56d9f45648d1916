// What is wrong in the DNS of one domain.
import { BlockList } from "node:net";
import { MijnHostClient } from "../../provider/api/client";
import { isHeld, isTransferring } from "../../provider/api/domain-status";
import { asciiName } from "../../provider/api/names";
import { DomainDetails, VpsInstance } from "../../provider/api/types";
import { LiveDns } from "../../provider/dns/live";
import { servedKeys } from "../../provider/dns/live/delegation";
import { Zone } from "../../provider/dns/zone/zone";
import { holdsKey, isSigned } from "../../provider/resources/domain/observe";

export interface DomainDns {
  domain: string;
  /** `unchecked`: it is signed, and its nameservers' keys or the registry's could not be read. */
  keys?: "unfit" | "unchecked";
  /** The records that point at a cancelled server. An id is `name/type`, as the server may have the same name. */
  dangling: { id: string; ip: string; vpsId: string }[];
}

async function judgeKeys(dns: LiveDns | undefined, name: string, domain: DomainDetails): Promise<DomainDns["keys"]> {
  if (!isSigned(domain)) return undefined;
  if (!dns?.isSilent) await dns?.lookUp(name, "NS");
  const answers = dns && !dns.isSilent ? await servedKeys(dns, name, domain.nameservers) : [];
  if (answers.length === 0 || domain.dnssecKeys.length + domain.dnssecDs.length === 0) return "unchecked";
  return answers.every(({ signing }) => signing.some((key) => holdsKey(domain, key))) ? undefined : "unfit";
}

const familyOf = (ip: string) => (ip.includes(":") ? "ipv6" : "ipv4");

function holdsAddress({ addresses, networks = [] }: VpsInstance): (ip: string) => boolean {
  const list = new BlockList();
  for (const { ip } of addresses) list.addAddress(ip, familyOf(ip));
  for (const [ip = "", bits] of networks.map((network) => network.split("/")))
    list.addSubnet(ip, Number(bits), familyOf(ip));
  return (ip) => list.check(ip, familyOf(ip));
}

/** An address that another server has by now is in use again. A CNAME that leads to a record is mended along with it. */
function danglingIn(zone: Zone, servers: VpsInstance[]): DomainDns["dangling"] {
  const holders = servers.map((server) => ({ ...server, holds: holdsAddress(server) }));
  const sets = zone.sortedSets().filter(({ type }) => type === "A" || type === "AAAA");
  return sets.flatMap(({ name, type, values }) =>
    values.flatMap((ip) => {
      const found = holders.filter(({ holds }) => holds(ip));
      return found[0] && found.every(({ cancelled }) => cancelled)
        ? { id: `${name}/${type}`, ip, vpsId: found[0].vpsId }
        : [];
    }),
  );
}

/** It reads the zone only if some server is cancelled. */
export async function readDomainDns(
  api: MijnHostClient,
  dns: LiveDns | undefined,
  given: string,
  servers: VpsInstance[],
): Promise<DomainDns> {
  const name = asciiName(given);
  const domain = await api.domains.get(name);
  if (!isHeld(domain) || isTransferring(domain)) return { domain: name, dangling: [] };
  const rows = domain.managedDns && servers.some(({ cancelled }) => cancelled) ? await api.dns.records(name) : [];
  return {
    domain: name,
    keys: await judgeKeys(dns, name, domain),
    dangling: danglingIn(new Zone(name, rows), servers),
  };
}
