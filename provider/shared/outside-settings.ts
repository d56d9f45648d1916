// Where DNS queries and requests for free certificates go. With the API on loopback neither has a default, so that a
// rehearsal on the sandbox never reaches the internet.
import { isIPv6 } from "node:net";
import { GivenSettings, invalid, LOOPBACK, readBaseUrl, textOf } from "./settings";

export const LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory";

export interface DnsServer {
  host: string;
  port: number;
}

const isRehearsal = (given: GivenSettings) => LOOPBACK.test(new URL(readBaseUrl(textOf(given, "baseUrl"))).hostname);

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

export function isSafeUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
}

export function resolveAcmeDirectory(given: GivenSettings): string {
  const text = textOf(given, "acmeDirectory") ?? (isRehearsal(given) ? undefined : LETS_ENCRYPT);
  if (text === undefined)
    throw invalid(
      "acmeDirectory",
      "is not set, and has no default while mijnhost:baseUrl is on loopback. Set it to the directory that the sandbox prints.",
    );
  if (!isSafeUrl(text)) throw invalid("acmeDirectory", "must be an https URL. Plain http is for loopback only.");
  const { origin, pathname, search } = new URL(text);
  // A respelling must not read as a move to another authority.
  return origin + pathname.replace(/\/directory\/$/, "/directory") + search;
}
