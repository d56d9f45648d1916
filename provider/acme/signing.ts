// The signed messages of RFC 8555, section 6.
import { createHash, createHmac, createPrivateKey, createPublicKey, KeyObject, sign } from "node:crypto";

const BY_CURVE: Partial<Record<string, [algorithm: string, hash: string]>> = {
  "P-256": ["ES256", "sha256"],
  "P-384": ["ES384", "sha384"],
  "P-521": ["ES512", "sha512"],
};

const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
const digest = (text: string) => createHash("sha256").update(text).digest("base64url");

/** A message without a payload only reads. */
function message(header: object, payload: object | undefined, signatureOf: (input: Buffer) => Buffer) {
  const parts = { protected: encoded(header), payload: payload ? encoded(payload) : "" };
  return { ...parts, signature: signatureOf(Buffer.from(`${parts.protected}.${parts.payload}`)).toString("base64url") };
}

export interface Binding {
  keyId: string;
  hmacKey: string;
}

export class SigningKey {
  readonly #key: KeyObject;
  /** The public half, with the members and in the order of its thumbprint (RFC 7638). */
  private readonly jwk;

  constructor(privateKeyPem: string) {
    this.#key = createPrivateKey(privateKeyPem);
    const { crv, e, kty, n, x, y } = createPublicKey(this.#key).export({ format: "jwk" });
    this.jwk = { crv, e, kty, n, x, y };
  }

  /** Without `accountUrl`, the message carries the key itself. */
  sign({ url, nonce, accountUrl }: { url: string; nonce: string; accountUrl?: string }, payload?: object): string {
    const [alg, hash] = BY_CURVE[this.jwk.crv ?? ""] ?? ["RS256", "sha256"];
    const header = { alg, url, nonce, ...(accountUrl ? { kid: accountUrl } : { jwk: this.jwk }) };
    return JSON.stringify(
      message(header, payload, (input) => sign(hash, input, { key: this.#key, dsaEncoding: "ieee-p1363" })),
    );
  }

  /** What ties this key to a customer's account at the authority. */
  bind(url: string, { keyId, hmacKey }: Binding): object {
    return message({ alg: "HS256", kid: keyId, url }, this.jwk, (input) =>
      createHmac("sha256", Buffer.from(hmacKey, "base64")).update(input).digest(),
    );
  }

  /** The TXT value that answers a dns-01 challenge. */
  answerTo(token: string): string {
    return digest(`${token}.${digest(JSON.stringify(this.jwk))}`);
  }
}
