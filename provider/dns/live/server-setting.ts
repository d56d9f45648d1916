// Where DNS queries go.
import { isIPv6 } from "node:net";
import { GivenSettings, invalid, isRehearsal, textOf } from "../../shared/settings";

export interface DnsServer {
  host: string;
  port: number;
}

/** Reads `host`, `host:port` or `[address]:port`. */
export function parseDnsServer(text: string): DnsServer | undefined {
  if (isIPv6(text)) return { host: text, port: 53 };
  const [, bracketed, name, port = "53"] = /^(?:\[(.+)\]|([\w.-]+))(?::(\d+))?$/.exec(text) ?? [];
  const host = bracketed && isIPv6(bracketed) ? bracketed : name;
  return host && Number(port) > 0 && Number(port) < 2 ** 16 ? { host, port: Number(port) } : undefined;
}

/** Undefined when no query may be made. */
export function resolveDnsServer(given: GivenSettings): DnsServer | "system" | undefined {
  const text = textOf(given, "dnsServer");
  if (text === undefined) return isRehearsal(given) ? undefined : "system";
  const server = parseDnsServer(text);
  if (server) return server;
  throw invalid("dnsServer", `is "${text}". Give a host, or a host and port such as 192.0.2.53:53.`);
}
