// What the world is told of a domain's nameservers and keys.
import { DnssecDs, DnssecKey } from "../../api/types";
import { keyTagOf, readKeyText } from "../records/dnssec";
import { parentOf } from "../records/names";
import { SetName } from "../records/record-set";
import { Reply, rowsOf } from "./answers";
import { LiveDns, Nameserver } from "./index";

/** A registry has up to thirteen, which it updates together. The others are asked only if these do not answer. */
const REGISTRY_SERVERS_FIRST = 3;

export interface Published {
  values: string[];
  /** Absent when there are no values. */
  ttl?: number;
}

/** What any of these servers gives from a zone of its own. Undefined when none does, as a resolver does not. */
async function published(servers: Nameserver[], question: SetName): Promise<Published | undefined> {
  const replies = (await Promise.all(servers.map((server) => server.read(question)))).flatMap((reply) =>
    reply && (reply.authoritative || (question.type === "NS" && rowsOf({ ...reply, rows: [] }, question).length > 0))
      ? [rowsOf(reply, question)]
      : [],
  );
  const rows = replies.flat();
  const ttl = rows.length > 0 ? Math.max(...rows.map((row) => row.ttl)) : undefined;
  return replies.length > 0 ? { values: [...new Set(rows.map(({ value }) => value))].sort(), ttl } : undefined;
}

/** Only a server that knows whether there is a DS record speaks for the registry. `dnsServer` may be the domain's own. */
export async function atRegistry(dns: LiveDns, domain: string, type: "DS" | "NS"): Promise<Published | undefined> {
  let servers: Nameserver[] = [];
  for (let parent = domain; parent.includes(".") && servers.length === 0;)
    servers = await dns.nameserversOf((parent = parentOf(parent)), () => Promise.resolve([]));
  for (const asked of [servers.slice(0, REGISTRY_SERVERS_FIRST), servers.slice(REGISTRY_SERVERS_FIRST)]) {
    const ds = await published(asked, { name: domain, type: "DS" });
    if (ds) return type === "DS" ? ds : published(asked, { name: domain, type });
  }
  return undefined;
}

/** The hosts that the registry sends queries to or, if it cannot be asked, those that the resolver knows. */
export async function hostsOf(dns: LiveDns, domain: string): Promise<string[] | undefined> {
  const values = (await atRegistry(dns, domain, "NS"))?.values ?? (await dns.lookUp(domain, "NS"));
  return values?.map((name) => name.slice(0, -1)).sort();
}

/** In seconds. Resolvers cache the registry's NS records or the zone's own, so the longer TTL counts. */
export async function delegationTtl(dns: LiveDns, domain: string): Promise<number | undefined> {
  const above = await atRegistry(dns, domain, "NS");
  const servers = await dns.nameserversNamed(above?.values.map((name) => name.slice(0, -1)) ?? []);
  const below = await published(servers, { name: domain, type: "NS" });
  return above?.ttl === undefined || below?.ttl === undefined ? undefined : Math.max(above.ttl, below.ttl);
}

/** The DS records that the registry serves, or that the resolver still has. Undefined when neither answers. */
export async function visibleDs(dns: LiveDns, domain: string): Promise<DnssecDs[] | undefined> {
  const found = [(await atRegistry(dns, domain, "DS"))?.values, await dns.lookUp(domain, "DS")];
  if (found.every((values) => !values)) return undefined;
  return [...new Set(found.flatMap((values) => values ?? []))].map((value) => {
    const [keytag, alg, digestType, digest = ""] = value.split(" ");
    return { keytag: Number(keytag), alg: Number(alg), digestType: Number(digestType), digest };
  });
}

/** What one server gives of a zone's keys. */
export interface KeySet {
  server: string;
  keys: DnssecKey[];
  /** Those that sign the set. A DS record for any other takes the domain down. */
  signing: DnssecKey[];
}

function keySetIn({ name: server }: Nameserver, reply: Reply, domain: string): KeySet {
  const keys = rowsOf(reply, { name: domain, type: "DNSKEY" }).map(({ value }) => readKeyText(value) as DnssecKey);
  return { server, keys, signing: keys.filter((key) => reply.signers.includes(keyTagOf(key))) };
}

/** The keys of each of these nameservers that answers for the zone. */
export async function servedKeys(dns: LiveDns, domain: string, hosts: readonly string[]): Promise<KeySet[]> {
  const servers = await dns.nameserversNamed(hosts);
  const replies = await Promise.all(servers.map((server) => server.read({ name: domain, type: "DNSKEY" })));
  return servers.flatMap((server, n) => (replies[n]?.authoritative ? keySetIn(server, replies[n], domain) : []));
}

/** For a domain's present nameservers, a resolver can tell when they cannot be asked. Empty when it is not known. */
export async function presentKeys(dns: LiveDns, domain: string, hosts: readonly string[]): Promise<KeySet[]> {
  const served = await servedKeys(dns, domain, hosts);
  const reply = served.length > 0 ? undefined : await dns.resolver.read({ name: domain, type: "DNSKEY" });
  if (!reply?.exists || reply.referral.length > 0) return served;
  const found = keySetIn(dns.resolver, reply, domain);
  // Some resolvers strip all signatures.
  return found.keys.length > 0 && reply.signers.length === 0 ? [] : [found];
}
