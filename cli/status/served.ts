// The certificates that the account's own servers serve. Only this shows a free one, or one that was renewed and not delivered.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:tls";
import PQueue from "p-queue";
import { mayConnectTo } from "../../provider/shared/settings";
import { Progress } from "../progress";
import { daysUntil } from "./dates";
import { Pointing } from "./pointing";

const HANDSHAKE_MS = 5000;
const IN_ALL_MS = 60_000;
const AT_ONCE = 16;
/** A client that renews by itself does so with a third of the life left, which for a short certificate is always near its end. */
const OVERDUE_SHARE = 3 / 4;
/** Stands in for the `*` of a wildcard record. */
const ANY_LABEL = "mijnhost-status";

export const OUT_OF_TIME = "out of time";

export interface Served extends Omit<Pointing, "type"> {
  state: "for this name" | "for another name" | "no answer" | "not looked at";
  /** Why there is no certificate. */
  cause?: string;
  fingerprint?: string;
  date?: string;
  daysLeft?: number;
  /** It is past three quarters of its life. */
  overdue?: boolean;
}

async function certificateAt(host: string, port: number, servername: string): Promise<X509Certificate | undefined> {
  // Nothing is sent over the connection, and a certificate that has expired is just what we look for.
  const socket = connect({ host, port, servername, rejectUnauthorized: false }).on("error", () => {});
  try {
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(HANDSHAKE_MS) });
    return socket.getPeerX509Certificate();
  } finally {
    socket.destroy();
  }
}

function describe(certificate: X509Certificate, servername: string): Omit<Served, keyof Pointing> {
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  const date = new Date(to).toISOString().slice(0, 10);
  return {
    state: certificate.checkHost(servername) ? "for this name" : "for another name",
    fingerprint: certificate.fingerprint256,
    date,
    daysLeft: daysUntil(date),
    overdue: Date.now() >= from + (to - from) * OVERDUE_SHARE,
  };
}

export function readServed(pointing: Pointing[], port: number, progress: Progress): Promise<Served[]> {
  const deadline = Date.now() + IN_ALL_MS;
  /** The addresses that let a handshake time out. One that has answered for another name is only slow. */
  const [silent, answering] = [new Set<string>(), new Set<string>()];

  async function look(name: string, ip: string): Promise<Omit<Served, keyof Pointing>> {
    if (!mayConnectTo({}, ip)) return { state: "not looked at", cause: "a rehearsal" };
    if (silent.has(ip) && !answering.has(ip)) return { state: "no answer", cause: "timed out" };
    if (Date.now() >= deadline) return { state: "not looked at", cause: OUT_OF_TIME };
    progress.show(`Looking at the certificate of ${name}`);
    const servername = name.replace(/^\*/, ANY_LABEL);
    try {
      const certificate = await certificateAt(ip, port, servername);
      answering.add(ip);
      return certificate ? describe(certificate, servername) : { state: "no answer", cause: "no certificate" };
    } catch (error) {
      const { code = "no TLS" } = error as NodeJS.ErrnoException;
      if (code === "ABORT_ERR") silent.add(ip);
      const cause = code === "ABORT_ERR" ? "timed out" : code === "ECONNREFUSED" ? `port ${port} is closed` : code;
      return { state: "no answer", cause };
    }
  }

  // A name such as _acme-challenge is no web site.
  const sites = pointing.filter(({ name }) => !name.includes("_"));
  return new PQueue({ concurrency: AT_ONCE }).addAll(
    sites.map(({ name, ip, vpsId }) => async () => ({ name, ip, vpsId, ...(await look(name, ip)) })),
  );
}
