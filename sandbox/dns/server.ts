// One DNS server, on UDP and TCP, that is both the resolver and the nameserver of every zone.
import * as packets from "dns-packet";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { AddressInfo, createServer, Socket } from "node:net";
import { World } from "../world";
import { signaturesOf, toAnswers } from "./records";
import { resolve } from "./resolver";

const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];
const PLAIN_UDP_BYTES = 512;
const OUR_UDP_BYTES = 1232;
const PORT_TRIES = 10;

/** The reply to a message. It throws for one that is no query. */
export function reply(world: World, message: Buffer, transport: "udp" | "tcp"): Buffer {
  const { id, flags: asked = 0, questions = [], additionals = [] } = packets.decode(message);
  const [{ name, type }] = questions as [packets.Question];
  const extension = additionals.find((each) => each.type === "OPT");
  const { exists, answers, authorities, glue = [] } = resolve(world, `${name.toLowerCase().replace(/\.$/, "")}.`, type);
  const isReferral = authorities[0]?.type === "NS" && answers.length === 0;
  const flags = (asked & packets.RECURSION_DESIRED) | packets.RECURSION_AVAILABLE;
  const options = extension ? [{ ...extension, udpPayloadSize: OUR_UDP_BYTES, flags: 0, options: [] }] : [];
  const encode = (more: number, records?: packets.Packet) =>
    packets.encode({
      type: "response",
      id,
      flags: flags | more,
      questions,
      additionals: options,
      ...records,
    });
  const outcome = (isReferral ? 0 : packets.AUTHORITATIVE_ANSWER) | (exists ? 0 : NO_SUCH_NAME);
  try {
    const whole = encode(outcome, {
      answers: [...toAnswers(answers), ...(extension?.flag_do ? signaturesOf(answers) : [])],
      authorities: toAnswers(authorities),
      additionals: [...toAnswers(glue), ...options],
    });
    const room = extension ? Math.min(extension.udpPayloadSize, OUR_UDP_BYTES) : PLAIN_UDP_BYTES;
    return transport === "udp" && whole.length > room ? encode(outcome | packets.TRUNCATED_RESPONSE) : whole;
  } catch {
    // The API takes values that DNS cannot carry.
    return encode(SERVER_FAILURE);
  }
}

function replyOrNothing(...query: Parameters<typeof reply>): Buffer | undefined {
  try {
    return reply(...query);
  } catch {
    return undefined;
  }
}

/** Each message comes after two bytes that give its length. */
function serveStream(world: World, socket: Socket): void {
  let received = Buffer.alloc(0);
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk) => {
    received = Buffer.concat([received, chunk]);
    while (received.length >= 2 && received.length >= 2 + received.readUInt16BE()) {
      const end = 2 + received.readUInt16BE();
      const answer = replyOrNothing(world, received.subarray(2, end), "tcp");
      if (!answer) return void socket.destroy();
      socket.write(Buffer.concat([Buffer.from([answer.length >> 8, answer.length]), answer]));
      received = received.subarray(end);
    }
  });
}

/** Port 0 is a port that is free for both protocols. */
export async function listenForDns(
  world: World,
  port: number,
  tries = PORT_TRIES,
): Promise<{ address: string; close(): void }> {
  const sockets = new Set<Socket>();
  const tcp = createServer((socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    serveStream(world, socket);
  });
  await once(tcp.listen(port, "127.0.0.1"), "listening");
  const { port: taken } = tcp.address() as AddressInfo;
  const udp = createSocket("udp4", (message, from) => {
    const answer = replyOrNothing(world, message, "udp");
    if (answer) udp.send(answer, from.port, from.address, () => {});
  });
  const close = () => {
    if (!tcp.listening) return;
    for (const socket of sockets) socket.destroy();
    tcp.close();
    udp.close();
  };
  try {
    await once(udp.bind(taken, "127.0.0.1"), "listening");
    return { address: `127.0.0.1:${taken}`, close };
  } catch (error) {
    close();
    if (port !== 0 || tries === 0) throw error;
    return listenForDns(world, port, tries - 1);
  }
}
