// `pulumi-mijnhost/sandbox`: a local stand-in for the mijn.host API, which has no test mode.
import { once } from "node:events";
import { createServer } from "node:http";
import { AddressInfo } from "node:net";
import { SandboxAccount } from "./account";
import { SandboxAuthority } from "./acme/objects";
import { Behaviour, DEFAULT_BEHAVIOUR } from "./behaviour";
import { SandboxKey } from "./dns/keys";
import { listenForDns } from "./dns/server";
import { Fault, SandboxRequest } from "./faults";
import { OutsideDomain, SandboxCharge } from "./objects";
import { BASE_PATH, serve } from "./serve";
import { World } from "./world";
import { SandboxZone } from "./zone";

export type { SandboxAccount } from "./account";
export type * from "./acme/objects";
export type { Behaviour, DialectName } from "./behaviour";
export type { SandboxKey } from "./dns/keys";
export type { Fault, SandboxRequest } from "./faults";
export * from "./objects";
export type { SandboxRecord, SandboxZone } from "./zone";

export interface SandboxOptions extends Partial<Behaviour> {
  /** By default, free ones. */
  port?: number;
  dnsPort?: number;
  apiKey?: string;
  /** The domains that the first account starts with; by default `example.com`. */
  domains?: string[];
  onAnswer?: (request: SandboxRequest) => void;
}

export interface Sandbox {
  /** The value for `mijnhost:baseUrl`. */
  url: string;
  /** The first account, and its key. */
  account: SandboxAccount;
  apiKey: string;
  /** The values for `mijnhost:dnsServer` and `mijnhost:acmeDirectory`, and a second directory. */
  dnsServer: string;
  acmeDirectory: string;
  acmeStagingDirectory: string;
  /** What the authorities of those two directories hold. */
  acme: SandboxAuthority;
  acmeStaging: SandboxAuthority;
  /** The variables that point the provider at the first account, and at this DNS server and authority. */
  env: Record<"MIJNHOST_BASE_URL" | "MIJNHOST_API_KEY" | "MIJNHOST_DNS_SERVER" | "MIJNHOST_ACME_DIRECTORY", string>;
  behaviour: Behaviour;
  /** Every charge, of every account. */
  ledger: SandboxCharge[];
  requests: SandboxRequest[];
  addAccount(apiKey: string): SandboxAccount;
  /** A zone that another DNS host serves, for a domain that uses these nameservers or that nobody has registered. */
  addOutsideZone(name: string, nameservers?: string[], keys?: SandboxKey[]): SandboxZone;
  /** A domain at another registrar and DNS host, which an account can transfer in. */
  addOutsideDomain(name: string, options?: { nameservers?: string[]; signed?: boolean }): OutsideDomain;
  /** Takes a domain out of its account, as a transfer to another registrar does. */
  handOver(name: string): OutsideDomain;
  inject(fault: Fault): void;
  clearFaults(): void;
  /** Processes all open orders and transfers now. */
  finishOrders(): void;
  close(): Promise<void>;
}

/** Listens on loopback only. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { port = 0, dnsPort = 0, apiKey = "sandbox-key", domains = ["example.com"], onAnswer, ...behaviour } = options;
  const world = new World({ ...DEFAULT_BEHAVIOUR, ...behaviour });
  const account = world.addAccount(apiKey);
  for (const domain of domains) account.addDomain(domain);
  const observers = { faults: [] as Fault[], requests: [] as SandboxRequest[], onAnswer };
  const server = createServer(
    (request, response) => void serve(world, observers, request, response).catch(() => response.destroy()),
  );
  await once(server.listen(port, "127.0.0.1"), "listening");
  const dns = await listenForDns(world, dnsPort).catch((error: unknown) => {
    server.close();
    throw error;
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const [url, acmeDirectory] = [origin + BASE_PATH, `${origin}/acme/directory`];
  return {
    url,
    account,
    apiKey,
    dnsServer: dns.address,
    acmeDirectory,
    acmeStagingDirectory: `${origin}/acme-staging/directory`,
    acme: world.acme,
    acmeStaging: world.acmeStaging,
    env: {
      MIJNHOST_BASE_URL: url,
      MIJNHOST_API_KEY: apiKey,
      MIJNHOST_DNS_SERVER: dns.address,
      MIJNHOST_ACME_DIRECTORY: acmeDirectory,
    },
    behaviour: world.behaviour,
    ledger: world.ledger,
    requests: observers.requests,
    addAccount: (key) => world.addAccount(key),
    addOutsideZone: (name, nameservers, keys) => world.addOutsideZone(name, nameservers, keys),
    addOutsideDomain: (name, outside) => world.addOutsideDomain(name, outside),
    handOver: (name) => world.handOver(name),
    inject: (fault) => void observers.faults.push({ ...fault }),
    clearFaults: () => void observers.faults.splice(0),
    finishOrders: () => world.advance(Infinity),
    async close() {
      dns.close();
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
