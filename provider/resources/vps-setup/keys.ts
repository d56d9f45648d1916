// The resource's lines in root's authorized_keys. Every other line stays as it is.
import { publicKeyOf } from "../../ssh/private-key";
import { findPublicKey } from "../../ssh/public-key";
import { Session } from "../../ssh/session";
import { appendAuthorizedKeys, readAuthorizedKeys, writeAuthorizedKeys } from "../../ssh/shell";

export const ownKeyLine = (privateKeyPem: string): string => `${publicKeyOf(privateKeyPem)} pulumi-mijnhost`;

const asRead = (line: string) => Buffer.from(line).toString("latin1");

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
  const present = new Set(staying.map((line) => findPublicKey(line)?.bytes));
  const missing = wanted.filter((line) => present.size < present.add(findPublicKey(line)?.bytes).size);
  note([...new Set([...added, ...missing])]);
  const text = missing.map((line) => `${line}\n`).join("");
  const unended = staying.at(-1) === "" ? "" : "\n";
  if (staying.length < lines.length)
    await writeAuthorizedKeys(session, staying.join("\n") + (text && asRead(unended + text)));
  else if (text) await appendAuthorizedKeys(session, unended + text);
  note([...new Set([...added, ...missing])].filter((line) => wanted.includes(line)));
}
