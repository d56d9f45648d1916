// Which names of the account's zones lead to its own servers.
import { BlockList } from "node:net";
import { asciiName } from "../../provider/api/names";
import { VpsInstance } from "../../provider/api/types";
import { wildcardFor } from "../../provider/dns/records/names";
import { Zone } from "../../provider/dns/zone/zone";

/** Resolvers give up on a longer chain of CNAMEs too. */
const LONGEST_CHAIN = 8;

export interface Pointing {
  name: string;
  /** `A`, `AAAA` or `CNAME`. */
  type: string;
  ip: string;
  vpsId: string;
}

const familyOf = (ip: string) => (ip.includes(":") ? "ipv6" : "ipv4");

function holdsAddress({ addresses, networks = [] }: VpsInstance): (ip: string) => boolean {
  const list = new BlockList();
  for (const { ip } of addresses) list.addAddress(ip, familyOf(ip));
  // A server may have a whole IPv6 network to itself. An IPv4 network is one that it shares.
  for (const [ip = "", bits] of networks
    .filter((network) => network.includes(":"))
    .map((network) => network.split("/")))
    list.addSubnet(ip, Number(bits), "ipv6");
  return (ip) => list.check(ip, familyOf(ip));
}

export function namesPointingAt(servers: VpsInstance[], zones: Zone[]): Pointing[] {
  // The address of a cancelled server may be another's by now.
  const holders = servers
    .toSorted((a, b) => Number(a.cancelled ?? false) - Number(b.cancelled ?? false))
    .map((server) => ({ vpsId: server.vpsId, holds: holdsAddress(server) }));
  const sets = zones.flatMap((zone) => zone.sortedSets());
  const byName = new Map<string, typeof sets>();
  for (const set of sets) byName.set(set.name, [...(byName.get(set.name) ?? []), set]);

  function addressesOf({ type, values }: (typeof sets)[number], depth = 0): readonly string[] {
    if (type === "A" || type === "AAAA") return values;
    if (type !== "CNAME" || depth === LONGEST_CHAIN) return [];
    const target = asciiName(values[0] ?? "");
    const found = byName.get(target) ?? byName.get(wildcardFor(target)) ?? [];
    return [...new Set(found.flatMap((set) => addressesOf(set, depth + 1)))];
  }

  return sets.flatMap((set) =>
    addressesOf(set).flatMap((ip) => {
      const holder = holders.find(({ holds }) => holds(ip));
      return holder ? { name: set.name, type: set.type, ip, vpsId: holder.vpsId } : [];
    }),
  );
}
