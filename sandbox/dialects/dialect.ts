import { IMAGES } from "../catalogue";
import { SandboxCertificate, SandboxOrder, SandboxServer } from "../objects";
import { Call } from "../routing";

/** One reading of the responses that the API's documentation does not describe. */
export interface Dialect {
  servers(call: Call, servers: SandboxServer[]): unknown;
  server(call: Call, server: SandboxServer): unknown;
  images(call: Call): unknown;
  orders(call: Call, orders: SandboxOrder[]): unknown;
  order(order: SandboxOrder): unknown;
  certificates(call: Call, certificates: SandboxCertificate[]): unknown;
}

export const imageOf = ({ imageId }: SandboxServer) => IMAGES.find(({ id }) => id === imageId);

/** Servers are billed by the calendar month. */
export function periodEnd(): string {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1, 1)).toISOString().slice(0, 10);
}

export function taskDetails({ lockedUntil }: SandboxServer): object {
  const locked = lockedUntil > Date.now();
  return { vps_locked: locked, tasks: locked ? [{ status: "running" }] : [] };
}
