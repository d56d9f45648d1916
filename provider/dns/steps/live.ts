// How a plan asks live DNS. A check that cannot ask says so once, and goes on.
import { Context, Service } from "../../framework/resource/context";
import { Note, warning } from "../../framework/resource/steps";
import { LiveDns } from "../live";
import { resolveDnsServer } from "../live/server-setting";

/* eslint-disable @typescript-eslint/no-require-imports -- loaded on use: most runs ask DNS nothing */
export const live = () => require("../live") as typeof import("../live");
export const delegation = () => require("../live/delegation") as typeof import("../live/delegation");
export const scanning = () => require("../live/scan") as typeof import("../live/scan");
/* eslint-enable @typescript-eslint/no-require-imports */

const connect: Service<LiveDns | undefined> = ({ settings }) => {
  const server = resolveDnsServer(settings);
  return server && live().LiveDns.at(server);
};

/** Undefined in a rehearsal without a DNS server. */
export const liveDnsOf = (context: Context): LiveDns | undefined => context.service(connect);

/** Undefined when DNS cannot be asked. */
export async function lookUpLive(context: Context, name: string, type: string): Promise<string[] | undefined> {
  const dns = liveDnsOf(context);
  return dns?.isSilent ? undefined : dns?.lookUp(name, type);
}

/** For work of many queries, each of which would time out where DNS is blocked. One look-up shows whether it is. */
export async function askLive<T>(context: Context, domain: string, work: (dns: LiveDns, domain: string) => Promise<T>) {
  await lookUpLive(context, domain, "NS");
  const dns = liveDnsOf(context);
  return dns && !dns.isSilent ? work(dns, domain) : undefined;
}

const speaker: Service<{ name?: string }> = () => ({});

/** Only the first resource of the run says it. */
export function describeSilence(context: Context): Note[] {
  const dns = liveDnsOf(context);
  if (!dns?.isSilent || (context.service(speaker).name ??= context.name) !== context.name) return [];
  return [
    warning(
      `DNS did not answer at ${dns.address}, so what only it can show is not checked. To ask another server, set mijnhost:dnsServer.`,
    ),
  ];
}
