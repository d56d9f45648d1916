// Live DNS, for the commands that ask it.
import { LiveDns } from "../../provider/dns/live";
import { MOST_QUERIES, MOST_SECONDS, Scan, scanZone } from "../../provider/dns/live/scan";
import { resolveDnsServer } from "../../provider/dns/live/server-setting";
import { MijnHostError } from "../../provider/shared/errors";
import { Progress } from "../progress";

const MOST_NAMES_LISTED = 5;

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
  progress.warn(`Reading ${domain} from DNS. This takes at most ${MOST_SECONDS} seconds.`);
  const scan = await progress.during(() => scanZone(dns, domain, names, progress.show));
  if (scan) return scan;
  throw new MijnHostError(
    hosts
      ? `DNS shows no zone ${domain}. Check its spelling, and give the domain without www or another subdomain.`
      : `The resolver at ${dns.address} fails for ${domain}: its nameservers are down, or its DNSSEC is broken. Set MIJNHOST_DNS_SERVER to one of its nameservers.`,
  );
}

export function describeUnanswered({ unanswered }: Scan): string | undefined {
  if (unanswered.length === 0) return undefined;
  const some = unanswered.slice(0, MOST_NAMES_LISTED).join(", ");
  return `${unanswered.length} names got no answer within the limits of ${MOST_QUERIES} queries and ${MOST_SECONDS} seconds, among them ${some}. Run again.`;
}
