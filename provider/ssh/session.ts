// One login as root, and the commands that run in it.
import { AnyAuthMethod, Client, ClientChannel, ServerHostKeyAlgorithm } from "ssh2";
import { MijnHostError } from "../shared/errors";
import { fromBytes } from "./public-key";

const HANDSHAKE_MS = 20_000;
const KEEPALIVE = { keepaliveInterval: 15_000, keepaliveCountMax: 8 };
/** A daemon that a command has started may keep its output open for good. */
const DRAIN_MS = 500;
const HOST_KEY_ALGORITHMS: ServerHostKeyAlgorithm[] = [
  "ssh-ed25519",
  "ecdsa-sha2-nistp256",
  "ecdsa-sha2-nistp384",
  "ecdsa-sha2-nistp521",
  "rsa-sha2-512",
  "rsa-sha2-256",
];

export interface Login {
  address: string;
  port: number;
  /** They are tried in this order, and the password last. */
  privateKeys: string[];
  password?: string;
  /** A server has keys of several types. It is asked for that of this one. */
  expectedKey?: string;
  /** It is asked before any secret is sent. */
  trusts: (hostKey: string) => boolean;
}

export type LoginFailure =
  { cause: "unreachable"; detail: string } | { cause: "untrusted"; hostKey: string } | { cause: "denied" };

export interface Running {
  input: ClientChannel;
  /** Its exit code or the signal that ended it. Undefined if the connection ended first. */
  ended: Promise<number | string | undefined>;
}

function waysIn({ privateKeys, password }: Login): AnyAuthMethod[] {
  const username = "root";
  const byKey = privateKeys.map((key): AnyAuthMethod => ({ type: "publickey", username, key }));
  if (password === undefined) return byKey;
  return [
    ...byKey,
    { type: "password", username, password },
    {
      type: "keyboard-interactive",
      username,
      prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(() => password)),
    },
  ];
}

function preferring(hostKey = ""): ServerHostKeyAlgorithm[] {
  const fits = (algorithm: string) => Number(hostKey.startsWith(algorithm.replace(/^rsa.*/, "ssh-rsa")));
  return HOST_KEY_ALGORITHMS.toSorted((a, b) => fits(b) - fits(a));
}

export class Session {
  private constructor(
    private readonly client: Client,
    readonly hostKey: string,
  ) {}

  static open(login: Login): Promise<Session | LoginFailure> {
    const client = new Client();
    let [hostKey, isUntrusted] = ["", false];
    return new Promise((resolve) => {
      const fail = ({ level, code, message }: Error & { level?: string; code?: string }) => {
        client.destroy();
        if (isUntrusted) resolve({ cause: "untrusted", hostKey });
        else
          resolve(
            level === "client-authentication" ? { cause: "denied" } : { cause: "unreachable", detail: code ?? message },
          );
      };
      client
        .on("ready", () => resolve(new Session(client.setNoDelay(true), hostKey)))
        .on("error", fail)
        .on("close", () => fail(new Error("the connection was closed")))
        .connect({
          ...KEEPALIVE,
          host: login.address,
          port: login.port,
          username: "root",
          readyTimeout: HANDSHAKE_MS,
          algorithms: { serverHostKey: preferring(login.expectedKey) },
          authHandler: waysIn(login),
          hostVerifier: (key: Buffer) => !(isUntrusted = !login.trusts((hostKey = fromBytes(key)))),
        });
    });
  }

  /** `program` is our own fixed shell text, without a single quote. All that comes from a user goes in as input. */
  start(program: string, onOutput: (chunk: Buffer, isError: boolean) => void): Promise<Running> {
    return new Promise<Running>((resolve, reject) => {
      this.client.exec(`exec sh -c '${program}'`, (error, channel) => {
        if (error) return reject(error);
        channel.on("data", (chunk: Buffer) => onOutput(chunk, false)).on("error", () => {});
        channel.stderr.on("data", (chunk: Buffer) => onOutput(chunk, true));
        const ended = new Promise<number | string | undefined>((end) => {
          let [status, timer]: [(number | string)?, NodeJS.Timeout?] = [];
          channel.on("exit", (code: number | null, signal?: string) => {
            status = code ?? signal;
            timer = setTimeout(() => end(status), DRAIN_MS);
          });
          channel.on("close", () => (clearTimeout(timer), end(status)));
        });
        resolve({ input: channel, ended });
      });
    }).catch((error: Error) => {
      throw new MijnHostError(`The server did not start a command: ${error.message}. Run again.`);
    });
  }

  close(): void {
    this.client.end().destroy();
  }
}
