// Reads all that the status needs. A part that cannot be read is noted, and the others are read all the same.
import { MijnHostClient } from "../../provider/api/client";
import { isApiError } from "../../provider/api/errors";
import { LiveDns } from "../../provider/dns/live";
import { resolveDnsServer } from "../../provider/dns/live/server-setting";
import { messageOf, MijnHostError } from "../../provider/shared/errors";
import { Progress } from "../progress";
import { daysUntil } from "./dates";
import { readDomainDns } from "./dns";
import { namesPointingAt } from "./pointing";
import { readServed } from "./served";
import { refuseUnknownTag } from "./tags";

const RATE_LIMIT_PATIENCE_MS = 600_000;

export type Part = "servers" | "domains" | "certificates" | "prices" | "orders" | "invoices" | "dns";

export interface Missing {
  part: Part;
  /** The key has no permission for it. Otherwise the read failed. */
  forbidden: boolean;
  message: string;
}

interface Reading {
  tag?: string;
  /** Without it, no server is looked at. */
  httpsPort?: number;
}

export type Account = Awaited<ReturnType<typeof readAccount>>;

export async function readAccount(client: MijnHostClient, progress: Progress, { tag, httpsPort }: Reading) {
  const deadline = Date.now() + client.pace.scaled(RATE_LIMIT_PATIENCE_MS);
  const api = client.forOperation({ deadline, progress: progress.show, warn: progress.warn });
  const missing: Missing[] = [];

  const noting = (part: Part, what: string) => (error: unknown) => {
    // With these, no other part can be read either.
    if (
      !(error instanceof MijnHostError) ||
      isApiError(error, "invalid-key", "expired-key", "not-whitelisted", "unreachable")
    )
      throw error;
    const forbidden = isApiError(error, "forbidden");
    const message = forbidden ? `The API key may not read ${what}.` : `Cannot read ${what}. ${messageOf(error)}`;
    missing.push({ part, forbidden, message });
    return undefined;
  };
  const list = async <T>(part: Part, what: string, read: () => Promise<T[]>): Promise<T[]> => {
    progress.show(`Reading ${what}`);
    return (await read().catch(noting(part, what))) ?? [];
  };
  const details = async <T, R>(part: Part, rows: T[], label: (row: T) => string, read: (row: T) => Promise<R>) =>
    (await progress.each(rows, label, (row) => read(row).catch(noting(part, label(row))))).filter(
      (found) => found !== undefined,
    );
  const pricesFor = <T>(things: unknown[], what: string, read: () => Promise<T[]>) =>
    things.length > 0 ? list("prices", `the prices of ${what}`, read) : [];

  const domains = await list("domains", "the domains", () => api.domains.list());
  if (tag !== undefined && missing.length > 0)
    throw new MijnHostError(`--tag needs the list of domains. ${missing[0]?.message}`);
  if (tag !== undefined) refuseUnknownTag(domains, tag);
  const servers = await details(
    "servers",
    await list("servers", "the servers", () => api.vps.list()),
    ({ hostname }) => `the server ${hostname}`,
    async ({ vpsId, hostname }) => ({ ...(await api.vps.get(vpsId)), hostname }),
  );
  const certificates = await details(
    "certificates",
    await list("certificates", "the certificates", () => api.certificates.ids()),
    (id) => `the certificate ${id}`,
    (id) => api.certificates.get(id),
  );
  const server = resolveDnsServer({});
  const live = server && LiveDns.at(server);
  const needsZones = servers.some(({ cancelled, powerState }) => httpsPort || cancelled || powerState === "stopped");
  const dns = await details(
    "dns",
    domains.filter(({ tags }) => tag === undefined || tags.some((each) => each.toLowerCase() === tag)),
    ({ domain }) => `the DNS of ${domain}`,
    ({ domain }) => readDomainDns(api, live, domain, needsZones),
  );
  const pointing = namesPointingAt(
    servers,
    dns.flatMap(({ zone }) => zone ?? []),
  );
  // After its end, a cancelled server's address may be a stranger's.
  const running = servers
    .filter(
      ({ powerState, cancelled, renewalDate }) =>
        powerState !== "stopped" && !(cancelled && (daysUntil(renewalDate) ?? -1) < 0),
    )
    .map(({ vpsId }) => vpsId);
  const reachable = pointing.filter(({ vpsId }) => running.includes(vpsId));
  return {
    dns,
    pointing,
    served: httpsPort === undefined ? [] : await readServed(reachable, httpsPort, progress),
    domains,
    servers,
    certificates,
    extensions: await pricesFor(domains, "domains", () => api.domains.extensions()),
    plans: await pricesFor(servers, "servers", async () => (await api.vps.products()).products),
    certificateProducts: await pricesFor(certificates, "certificates", () => api.certificates.products()),
    orders: await list("orders", "the open orders", () => api.orders.list()),
    invoices: await list("invoices", "the invoices", () => api.account.unpaidInvoices()),
    missing,
  };
}
