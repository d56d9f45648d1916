// `pulumi-mijnhost/sandbox`: a local stand-in for the mijn.host API, which has no test mode.
import { once } from "node:events";
import { createServer } from "node:http";
import { AddressInfo } from "node:net";
import { SandboxAccount } from "./account";
import { Behaviour, DEFAULT_BEHAVIOUR } from "./behaviour";
import { Fault, SandboxRequest } from "./faults";
import { SandboxCharge } from "./objects";
import { BASE_PATH, serve } from "./serve";
import { World } from "./world";

export type { SandboxAccount } from "./account";
export type { Behaviour, DialectName } from "./behaviour";
export type { Fault, SandboxRequest } from "./faults";
export * from "./objects";
export type { SandboxRecord, SandboxZone } from "./zone";

export interface SandboxOptions extends Partial<Behaviour> {
  /** By default, a free one. */
  port?: number;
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
  /** The variables that point the provider at the first account. */
  env: { MIJNHOST_BASE_URL: string; MIJNHOST_API_KEY: string };
  behaviour: Behaviour;
  /** Every charge, of every account. */
  ledger: SandboxCharge[];
  requests: SandboxRequest[];
  addAccount(apiKey: string): SandboxAccount;
  inject(fault: Fault): void;
  clearFaults(): void;
  /** Processes all open orders and transfers now. */
  finishOrders(): void;
  close(): Promise<void>;
}

/** Listens on loopback only. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { port = 0, apiKey = "sandbox-key", domains = ["example.com"], onAnswer, ...behaviour } = options;
  const world = new World({ ...DEFAULT_BEHAVIOUR, ...behaviour });
  const account = world.addAccount(apiKey);
  for (const domain of domains) account.addDomain(domain);
  const observers = { faults: [] as Fault[], requests: [] as SandboxRequest[], onAnswer };
  const server = createServer(
    (request, response) => void serve(world, observers, request, response).catch(() => response.destroy()),
  );
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${BASE_PATH}`;
  return {
    url,
    account,
    apiKey,
    env: { MIJNHOST_BASE_URL: url, MIJNHOST_API_KEY: apiKey },
    behaviour: world.behaviour,
    ledger: world.ledger,
    requests: observers.requests,
    addAccount: (key) => world.addAccount(key),
    inject: (fault) => void observers.faults.push({ ...fault }),
    clearFaults: () => void observers.faults.splice(0),
    finishOrders: () => world.advance(Infinity),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
