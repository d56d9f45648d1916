// The resource's lines in root's authorized_keys. Every other line stays as it is.
import { MijnHostError } from "../../shared/errors";
import { publicKeyOf } from "../../ssh/private-key";
import { findPublicKey, fingerprintOf } from "../../ssh/public-key";
import { Session } from "../../ssh/session";
import { appendAuthorizedKeys, readAuthorizedKeys, writeAuthorizedKeys } from "../../ssh/shell";

export const ownKeyLine = (privateKeyPem: string): string => `${publicKeyOf(privateKeyPem)} pulumi-mijnhost`;

const asRead = (line: string) => Buffer.from(line).toString("latin1");

function meaningOf(line: string): string | undefined {
  const key = findPublicKey(line);
  return key && `${key.prefix} ${key.bytes}`;
}

/** sshd takes the first line that fits a key, so another's line would lift our restriction, or impose its own. */
function refuseOtherOptions(lines: string[], wanted: readonly string[]): void {
  const meanings = wanted.map(asRead).map(meaningOf);
  const wantedBytes = wanted.map((line) => findPublicKey(line)?.bytes);
  for (const line of lines) {
    const key = findPublicKey(line);
    if (key && wantedBytes.includes(key.bytes) && !meanings.includes(meaningOf(line)))
      throw new MijnHostError(
        `authorized_keys on the server has the key ${fingerprintOf(key)} already, with other options than in authorizedKeys: ${key.prefix || "none"}. Remove that line on the server, or give the key with the same options.`,
      );
  }
}

/** `added` are the lines that are ours to remove. `note` is told of each change to those, before a line is added. */
export async function ensureKeys(
  session: Session,
  wanted: readonly string[],
  added: readonly string[],
  note: (added: string[]) => void,
): Promise<void> {
  const lines = await readAuthorizedKeys(session);
  const leaving = added.filter((line) => !wanted.includes(line)).map(asRead);
  const staying = lines.filter((line) => !leaving.includes(line));
  refuseOtherOptions(staying, wanted);
  const present = new Set(staying.map(meaningOf));
  const missing = wanted.filter((line) => present.size < present.add(meaningOf(asRead(line))).size);
  note([...new Set([...added, ...missing])]);
  const text = missing.map((line) => `${line}\n`).join("");
  const unended = staying.at(-1) === "" ? "" : "\n";
  if (staying.length < lines.length)
    await writeAuthorizedKeys(session, staying.join("\n") + (text && asRead(unended + text)));
  else if (text) await appendAuthorizedKeys(session, unended + text);
  note([...new Set([...added, ...missing])].filter((line) => wanted.includes(line)));
}
