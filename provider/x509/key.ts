import { createPrivateKey, createPublicKey, generateKeyPair, JsonWebKey } from "node:crypto";
import { promisify } from "node:util";
import { MijnHostError } from "../shared/errors";

const KEY_BLOCK = /-----BEGIN ((?:RSA |EC )?PRIVATE KEY)-----([^-]*)-----END/;

const CURVE_NAMES: Partial<Record<string, string>> = { prime256v1: "p256", secp384r1: "p384", secp521r1: "p521" };

export const LEAST_RSA_BITS = 2048;
export const KEY_TYPES = ["p256", "p384", "rsa2048", "rsa3072", "rsa4096"] as const;
export type KeyType = (typeof KEY_TYPES)[number];

/** As PKCS #8. */
export async function newKey(type: KeyType): Promise<string> {
  const { privateKey } = type.startsWith("rsa")
    ? await promisify(generateKeyPair)("rsa", { modulusLength: Number(type.slice(3)) })
    : await promisify(generateKeyPair)("ec", { namedCurve: `P-${type.slice(1)}` });
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

/** An ACME account's key may also be a JWK, as in certbot's `private_key.json`. */
export function parseAccountKey(text: string): string {
  if (!text.startsWith("{")) return parsePrivateKey(text);
  try {
    const key = createPrivateKey({ key: JSON.parse(text) as JsonWebKey, format: "jwk" });
    return key.export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new MijnHostError("this is not a private key as a JWK. Give the whole text of certbot's private_key.json");
  }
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

/** A public key's kind in the words of `KEY_TYPES`, also for those that are not among them, as in `rsa2560` or `ed25519`. */
export function keyTypeOf(publicKey: string): string {
  const key = createPublicKey({ key: Buffer.from(publicKey, "base64"), format: "der", type: "spki" });
  const { modulusLength = "", namedCurve } = key.asymmetricKeyDetails ?? {};
  return namedCurve ? (CURVE_NAMES[namedCurve] ?? namedCurve) : `${key.asymmetricKeyType}${modulusLength}`;
}

/** The least that public authorities ask of a key. */
export function isAcceptedKeyType(type: string): boolean {
  const bits = Number(/^rsa(\d+)$/.exec(type)?.[1]);
  return type === "p256" || type === "p384" || (bits >= LEAST_RSA_BITS && bits % 8 === 0);
}
