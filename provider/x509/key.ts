import { createPrivateKey, createPublicKey, generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import { MijnHostError } from "../shared/errors";

const KEY_BLOCK = /-----BEGIN ((?:RSA |EC )?PRIVATE KEY)-----([^-]*)-----END/;

export const KEY_TYPES = ["p256", "p384", "rsa2048", "rsa3072", "rsa4096"] as const;
export type KeyType = (typeof KEY_TYPES)[number];

/** As PKCS #8. */
export async function newKey(type: KeyType): Promise<string> {
  const { privateKey } = type.startsWith("rsa")
    ? await promisify(generateKeyPair)("rsa", { modulusLength: Number(type.slice(3)) })
    : await promisify(generateKeyPair)("ec", { namedCurve: `P-${type.slice(1)}` });
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

/** The key as PKCS #8, from PEM text however it was pasted. */
export function parsePrivateKey(text: string): string {
  const [, label, body = ""] = KEY_BLOCK.exec(text) ?? [];
  const pem = `-----BEGIN ${label}-----\n${body.replace(/\\[rn]|\s/g, "")}\n-----END ${label}-----\n`;
  try {
    return createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new MijnHostError(
      "this is not a private key without a passphrase. Give the whole PEM text, from its BEGIN line to its END line",
    );
  }
}

/** DER, in base64. */
export const publicHalfOf = (privateKeyPem: string): string =>
  createPublicKey(privateKeyPem).export({ type: "spki", format: "der" }).toString("base64");
