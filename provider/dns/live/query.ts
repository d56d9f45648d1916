// One question to one server: over UDP, and again over TCP when the answer does not fit.
import * as packets from "dns-packet";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { connect, isIPv6 } from "node:net";
import { SetName } from "../records/record-set";
import { DnsServer } from "./server-setting";

const TIMEOUT_MS = 2000;
const UDP_TRIES = 2;
const UDP_BYTES = 1232;

export type Response = packets.DecodedPacket & { rcode?: string };

/** Opens a socket, passes on each message that arrives or else the failure, and returns the function that closes it. */
type Channel = (server: DnsServer, query: Buffer, receive: (message?: Buffer) => void) => () => void;

export const CHANNELS: Record<"udp" | "tcp", Channel> = {
  udp({ host, port }, query, receive) {
    const socket = createSocket(isIPv6(host) ? "udp6" : "udp4", (message) => receive(message));
    socket.on("error", () => receive()).once("connect", () => socket.send(query));
    socket.connect(port, host);
    return () => socket.close();
  },
  tcp(server, query, receive) {
    let received = Buffer.alloc(0);
    const socket = connect(server)
      .on("error", () => receive())
      .on("end", () => receive());
    socket.write(Buffer.concat([Buffer.from([query.length >> 8, query.length]), query]));
    socket.on("data", (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.length >= 2 && received.length >= 2 + received.readUInt16BE()) receive(received.subarray(2));
    });
    return () => socket.destroy();
  },
};

function decode(message: Buffer): Response | undefined {
  try {
    return packets.decode(message);
  } catch {
    return undefined;
  }
}

export const isSuccess = ({ rcode }: Response): boolean => rcode === "NOERROR" || rcode === "NXDOMAIN";

/** An error or a truncated answer may leave the question out. */
function answers(response: Response, { name, type }: SetName): boolean {
  const [question] = response.questions ?? [];
  if (!response.flag_qr) return false;
  if (!question) return !isSuccess(response) || response.flag_tc;
  return question.name.toLowerCase() === name.toLowerCase() && question.type === type;
}

async function exchange(channel: Channel, server: DnsServer, { name, type }: SetName, recursive: boolean) {
  const id = randomInt(2 ** 16);
  const query = packets.encode({
    id,
    // A validating resolver would otherwise hide all of a domain whose DNSSEC is broken.
    flags: recursive ? packets.RECURSION_DESIRED | packets.CHECKING_DISABLED : 0,
    questions: [{ name, type: type as packets.RecordType }],
    additionals: [
      {
        name: ".",
        type: "OPT",
        udpPayloadSize: UDP_BYTES,
        flags: type === "DNSKEY" ? packets.DNSSEC_OK : 0,
      } as packets.OptAnswer,
    ],
  });
  let [close, timer]: [(() => void)?, NodeJS.Timeout?] = [];
  const answered = new Promise<Response | undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), TIMEOUT_MS);
    close = channel(server, query, (message) => {
      const response = message && decode(message);
      if (!message || (response?.id === id && answers(response, { name, type }))) resolve(response);
    });
  });
  return answered.finally(() => (clearTimeout(timer), close?.()));
}

/** Undefined when the server does not answer. */
export async function query(server: DnsServer, question: SetName, recursive: boolean): Promise<Response | undefined> {
  for (let tries = 0; tries < UDP_TRIES; tries++) {
    const response = await exchange(CHANNELS.udp, server, question, recursive);
    if (response) return response.flag_tc ? exchange(CHANNELS.tcp, server, question, recursive) : response;
  }
  return undefined;
}
