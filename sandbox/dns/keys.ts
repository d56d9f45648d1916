// DNSSEC keys and their DS records. The signatures that DNS serves for them hold no cryptography.
import { createHash } from "node:crypto";

export interface SandboxKey {
  flags: number;
  alg: number;
  pubKey: string;
}

/** Each DNS host has one key for a zone. */
export const keyOf = (host: string, domain: string): SandboxKey => ({
  flags: 257,
  alg: 13,
  pubKey: createHash("sha512").update(`${host} ${domain}`).digest("base64"),
});

export const ownKeyOf = (domain: string): SandboxKey => keyOf("mijn.host", domain);

/** RFC 4034, section 5.1.4 and appendix B. */
export function dsOf(domain: string, { flags, alg, pubKey }: SandboxKey) {
  const data = Buffer.concat([Buffer.from([flags >> 8, flags, 3, alg]), Buffer.from(pubKey, "base64")]);
  const owner = Buffer.from(
    `${domain}.`
      .split(".")
      .map((label) => String.fromCharCode(label.length) + label)
      .join(""),
  );
  const sum = data.reduce((total, byte, n) => total + (n % 2 === 0 ? byte << 8 : byte), 0);
  const digest = createHash("sha256").update(owner).update(data).digest("hex");
  return { keytag: (sum + (sum >> 16)) & 0xffff, alg, digest_type: 2, digest };
}
