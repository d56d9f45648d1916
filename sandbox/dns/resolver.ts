// DNS as the world sees the sandbox's zones.
import { SandboxRecord } from "../zone";
import { dsOf } from "./keys";
import { delegationOf, OutsideZone, Registries, zoneAt } from "./registry";

const LONGEST_CHAIN = 8;

export interface Resolution {
  exists: boolean;
  answers: SandboxRecord[];
  /** The NS records of a delegation that the name lies in, or the SOA of a zone that has no answer. */
  authorities: SandboxRecord[];
  /** The addresses that the zone has for a delegation's nameservers. */
  glue?: SandboxRecord[];
}

const isWithin = (name: string, ancestor: string) => `.${name}`.endsWith(`.${ancestor}`);
export const parentOf = (name: string): string => name.slice(name.indexOf(".") + 1);

/** The closest zone at or above a name. An outside zone whose name nobody has registered is served all the same. */
function zoneOf(world: Registries, name: string): OutsideZone | undefined {
  if (name === "") return undefined;
  const domain = name.slice(0, -1);
  const delegation = delegationOf(world, domain);
  if (delegation) return zoneAt(world, domain, delegation.nameservers);
  return world.outsideZones.find(({ zone }) => zone.domain === domain) ?? zoneOf(world, parentOf(name));
}

function recordsOf(world: Registries, { zone, nameservers, keys }: OutsideZone): SandboxRecord[] {
  const apex = { name: zone.fullName("@"), ttl: world.behaviour.registryTtl };
  const { dnssec } = delegationOf(world, zone.domain) ?? {};
  return [
    { ...apex, type: "SOA", value: `${nameservers[0]}. hostmaster.${apex.name} 1 3600 600 604800 900` },
    ...nameservers.map((host) => ({ ...apex, type: "NS", value: `${host}.` })),
    ...keys.map(({ flags, alg, pubKey }) => ({ ...apex, type: "DNSKEY", value: `${flags} 3 ${alg} ${pubKey}` })),
    ...(dnssec ? [{ ...apex, type: "DS", value: Object.values(dsOf(zone.domain, dnssec)).join(" ") }] : []),
    ...zone.published(),
  ];
}

/** The records at a name or, if nothing lies at or below it, those of the closest wildcard. Undefined when there is neither. */
function recordsAt(records: SandboxRecord[], name: string): SandboxRecord[] | undefined {
  const exists = (each: string) => records.some((record) => isWithin(record.name, each));
  if (exists(name)) return records.filter((record) => record.name === name);
  let closest = parentOf(name);
  while (!exists(closest)) closest = parentOf(closest);
  const wild = records.filter((record) => record.name === `*.${closest}`).map((record) => ({ ...record, name }));
  return wild.length > 0 ? wild : undefined;
}

/** A DS record stands in the zone above its domain, so it is the registry that denies one. */
const soaAbove = (name: string): SandboxRecord => ({
  name: parentOf(name) || ".",
  ttl: 900,
  type: "SOA",
  value: "registry.invalid. hostmaster.registry.invalid. 1 3600 600 604800 900",
});

/** `name` is in lower case, with its final dot. It follows CNAMEs from zone to zone, as a resolver does. */
export function resolve(world: Registries, name: string, type: string, followed = 0): Resolution {
  const served = zoneOf(world, name);
  if (!served) return { exists: false, answers: [], authorities: [soaAbove(name)] };
  const records = recordsOf(world, served);
  const apex = served.zone.fullName("@");
  const delegation = records.filter(
    (each) =>
      each.type === "NS" && each.name !== apex && isWithin(name, each.name) && (type !== "DS" || each.name !== name),
  );
  if (delegation.length > 0) {
    const hosts = delegation.map(({ value }) => served.zone.hostName(value));
    const glue = records.filter((each) => hosts.includes(each.name) && /^(A|AAAA)$/.test(each.type));
    return { exists: true, answers: [], authorities: delegation, glue };
  }
  const found = recordsAt(records, name);
  const answers = found?.filter((record) => record.type === type) ?? [];
  const alias = answers.length === 0 && followed < LONGEST_CHAIN && found?.find((record) => record.type === "CNAME");
  const denial = type === "DS" && name === apex ? [soaAbove(name)] : records.slice(0, 1);
  if (!alias) return { exists: !!found, answers, authorities: answers.length > 0 ? [] : denial };
  const rest = resolve(world, served.zone.hostName(alias.value), type, followed + 1);
  return { ...rest, answers: [{ ...alias, value: served.zone.hostName(alias.value) }, ...rest.answers] };
}
