// Live DNS, for the commands that ask it.
import { LiveDns } from "../../provider/dns/live";
import { Scan, scanZone } from "../../provider/dns/live/scan";
import { SCAN_LIMITS } from "../../provider/dns/live/scan-reader";
import { resolveDnsServer } from "../../provider/dns/live/server-setting";
import { MijnHostError } from "../../provider/shared/errors";
import { Progress } from "../progress";
import { someOf } from "../some-of";

export const CAN_MISS_NAMES =
  "A scan can miss names, as DNS cannot list a zone. An export from the present DNS host is better.";

export function connectDns(): LiveDns {
  const server = resolveDnsServer({});
  if (server) return LiveDns.at(server);
  throw new MijnHostError(
    "There is no default DNS server while MIJNHOST_BASE_URL is on loopback. Set MIJNHOST_DNS_SERVER to the address that the sandbox prints.",
  );
}

export async function readServedZone(dns: LiveDns, domain: string, names: string[]): Promise<Scan> {
  const hosts = await dns.lookUp(domain, "NS");
  if (dns.isSilent)
    throw new MijnHostError(`DNS did not answer at ${dns.address}. To ask another server, set MIJNHOST_DNS_SERVER.`);
  const progress = new Progress();
  progress.warn(`Reading ${domain} from DNS. This takes at most ${SCAN_LIMITS.seconds} seconds.`);
  const scan = await progress.during(() => scanZone(dns, domain, names, progress.show));
  if (scan) return scan;
  throw new MijnHostError(
    hosts
      ? `DNS shows no zone ${domain}. Check its spelling, and give the domain without www or another subdomain.`
      : `The resolver at ${dns.address} fails for ${domain}: its nameservers may be down, or that server may be no resolver. To ask another, set MIJNHOST_DNS_SERVER.`,
  );
}

export function describeUnanswered({ unanswered, reachedLimit }: Scan): string | undefined {
  if (unanswered.length === 0) return undefined;
  const { queries, seconds, names, records } = SCAN_LIMITS;
  const cause = reachedLimit
    ? `The scan stopped at its limits of ${queries} queries, ${names} names, ${records} records and ${seconds} seconds.`
    : "If that recurs, such a name may be delegated to nameservers that are down.";
  return `DNS gave no full answer for ${someOf(unanswered)}. ${cause} Check those in an export from the present DNS host.`;
}

export const describeUnsupported = ({ unsupported }: Scan): string | undefined =>
  unsupported.length > 0
    ? `The server does not answer for ${unsupported.join(", ")} records, so none of those were read.`
    : undefined;

export const describeBinary = ({ binary }: Scan): string[] =>
  binary.map((set) => `${set} has a value that is not UTF-8, which the API cannot hold. That value is left out.`);
