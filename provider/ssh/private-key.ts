// SSH private keys, in the forms that both OpenSSH and ssh2 read.
import { createPrivateKey } from "node:crypto";
import { utils } from "ssh2";
import { MijnHostError, unlessInvalid } from "../shared/errors";
import { newKey, parsePrivateKey } from "../x509/key";
import { fromBytes } from "./public-key";

const OPENSSH_BLOCK = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]*)-----END/;

/** ssh2 does not read PKCS #8. */
function asTraditionalPem(pkcs8: string): string | undefined {
  const key = createPrivateKey(pkcs8);
  const type = key.asymmetricKeyType === "rsa" ? "pkcs1" : key.asymmetricKeyType === "ec" && "sec1";
  return type ? key.export({ type, format: "pem" }).toString() : undefined;
}

/** From text however it was pasted. */
export function parseSshKey(text: string): string {
  const lines = OPENSSH_BLOCK.exec(text)?.[1]
    ?.replace(/\\[rn]|\s/g, "")
    .match(/.{1,70}/g);
  const pem = lines
    ? ["-----BEGIN OPENSSH PRIVATE KEY-----", ...lines, "-----END OPENSSH PRIVATE KEY-----\n"].join("\n")
    : unlessInvalid(() => asTraditionalPem(parsePrivateKey(text)));
  if (pem !== undefined && !(utils.parseKey(pem) instanceof Error)) return pem;
  throw new MijnHostError(
    "this is not an SSH private key without a passphrase. Give the whole text of a file such as id_ed25519, from its BEGIN line to its END line",
  );
}

export const newSshKey = async (): Promise<string> => parseSshKey(await newKey("p256"));

export function publicKeyOf(privateKeyPem: string): string {
  const key = utils.parseKey(privateKeyPem);
  if (key instanceof Error) throw key;
  return fromBytes(key.getPublicSSH());
}
