// SSH public keys, as a line of authorized_keys or known_hosts has them.
import { createHash } from "node:crypto";
import { MijnHostError } from "../shared/errors";

const KEY = /(?<=^|\s)((?:sk-)?(?:ssh|ecdsa)-[\w@.-]+)\s+(AAAA[A-Za-z0-9+/]+={0,2})(?=\s|$)/;

export interface PublicKey {
  type: string;
  /** The key's bytes, in base64. Two keys are the same if this is. */
  bytes: string;
  /** What stands before the type, such as `from="192.0.2.1"` or a host name, and what stands after the key. */
  prefix: string;
  comment: string;
}

/** The bytes are fields that each start with their length. The first names the type. Undefined when they are cut short. */
function typeIn(bytes: Buffer): string | undefined {
  const fields: Buffer[] = [];
  let at = 0;
  while (at + 4 <= bytes.length) fields.push(bytes.subarray(at + 4, (at += 4 + bytes.readUInt32BE(at))));
  return at === bytes.length && fields.length > 1 ? fields[0]?.toString() : undefined;
}

/** Undefined for a line that holds no whole key. */
export function findPublicKey(line: string): PublicKey | undefined {
  const match = KEY.exec(line);
  const [whole = "", type = "", base64 = ""] = match ?? [];
  const bytes = Buffer.from(base64, "base64");
  if (!match || line.trimStart().startsWith("#") || typeIn(bytes) !== type) return undefined;
  const [prefix, comment] = [line.slice(0, match.index).trim(), line.slice(match.index + whole.length).trim()];
  return { type, bytes: bytes.toString("base64"), prefix, comment };
}

/** Its errors never quote the text, which may be a private key. */
export function parsePublicKey(text: string): PublicKey {
  if (/PRIVATE KEY|PuTTY-User-Key/.test(text))
    throw new MijnHostError("this is a private key, which must stay with you. Give the line in its .pub file");
  const lines = text
    .replace(/^(["'])(.*)\1$/s, "$2")
    .split(/[\r\n]+/)
    .filter((line) => !/^\s*(#|$)/.test(line));
  const [key, ...more] = lines.map(findPublicKey);
  if (key && more.length === 0) return key;
  throw new MijnHostError(
    key && more.every(Boolean)
      ? "this holds several keys. Give one key at a time"
      : "this is not a whole SSH public key. Give the one line in a .pub file, which starts like ssh-ed25519 AAAA",
  );
}

export const fromBytes = (bytes: Buffer): string => `${typeIn(bytes)} ${bytes.toString("base64")}`;

export const bareKey = ({ type, bytes }: PublicKey): string => `${type} ${bytes}`;

export const keyLine = (key: PublicKey): string => [key.prefix, bareKey(key), key.comment].filter(Boolean).join(" ");

/** As `ssh-keygen -l` prints it. */
export const fingerprintOf = ({ bytes }: PublicKey): string =>
  `SHA256:${createHash("sha256").update(bytes, "base64").digest("base64").replace(/=+$/, "")}`;
