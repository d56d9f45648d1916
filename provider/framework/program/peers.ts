// One Pulumi command can have several provider processes: one for each Provider, dynamic or plugin. They meet through
// sockets that are named after the engine's address. A process that has ended cannot answer, so no other run is heard.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import axios from "axios";
import { MijnHostError } from "../../shared/errors";

type Answer = (question: unknown) => Promise<unknown>;

/** The questions of one kind, and those processes that answer them. */
export interface Topic {
  /** Answers the others from now on. False when they cannot reach this process. */
  listen(answer: Answer): Promise<boolean>;
  ask(question: unknown): Promise<unknown[]>;
}

export interface Peers {
  /** Which objects a process holds. */
  objects: Topic;
  /** Whether a plan that it has deferred is refused. */
  plans: Topic;
}

/** The engine kills its providers, which leaves their sockets behind. No run lasts this long. */
const ABANDONED_AFTER_MS = 30 * 86_400_000;

/** Undefined unless it is this user's alone. */
function privateFolder(): string | undefined {
  const folder = join(tmpdir(), `pulumi-mijnhost-${process.getuid?.()}`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    return uid === process.getuid?.() && (mode & 0o077) === 0 ? folder : undefined;
  } catch {
    return undefined;
  }
}

const madeAt = (file: string) => lstatSync(file, { throwIfNoEntry: false })?.mtimeMs;

async function serve(folder: string | undefined, name: string, answer: Answer): Promise<boolean> {
  if (!folder) return false;
  const socket = join(folder, name);
  const server = createServer((request, response) => {
    const reply = (result: unknown) => response.end(JSON.stringify(result));
    json(request)
      .then(answer)
      .then(reply, () => response.destroy());
  });
  await once(server.unref().listen(socket), "listening").catch(() => undefined);
  // Node cuts a path that is too long for a socket.
  const now = server.listening ? madeAt(socket) : undefined;
  for (const file of readdirSync(folder).map((other) => join(folder, other)))
    if (now && now - (madeAt(file) ?? now) > ABANDONED_AFTER_MS) rmSync(file, { force: true });
  return now !== undefined;
}

async function askOne(socketPath: string, question: unknown): Promise<unknown[]> {
  try {
    const options = { socketPath, proxy: false, headers: { Connection: "close" } } as const;
    return [(await axios.post<unknown>("http://localhost/", question, options)).data];
  } catch (error) {
    if (axios.isAxiosError(error) && /^(ECONNREFUSED|ENOENT)$/.test(error.code ?? "")) return [];
    throw new MijnHostError(
      "Nothing was changed: another provider of this run did not answer. Give all of them the same release of pulumi-mijnhost, and run again.",
    );
  }
}

/** Flags for logging and tracing may come before it. */
export const engineAddress = (args: string[]): string | undefined => args.findLast((arg) => /^[^-].*:\d+$/.test(arg));

/** Each process that listens has one socket whose name starts with `prefix`. */
function topicAt(prefix: string | undefined): Topic {
  const own = `${prefix}-${randomBytes(4).toString("hex")}`;
  let listening: Promise<boolean> | undefined;
  return {
    listen: (answer) => (listening ??= serve(prefix && privateFolder(), own, answer)),
    async ask(question) {
      const folder = prefix && privateFolder();
      if (!folder) return [];
      const others = readdirSync(folder).filter((name) => name.startsWith(`${prefix}-`) && name !== own);
      return (await Promise.all(others.map((name) => askOne(join(folder, name), question)))).flat();
    },
  };
}

export function peersAt(engine: string | undefined): Peers {
  const port = engine?.split(":").at(-1);
  return { objects: topicAt(port), plans: topicAt(port && `p${port}`) };
}
