// DKIM keys, as RFC 6376 and RFC 8463 define them.
import { createPublicKey } from "node:crypto";
import { excerpt } from "../../shared/excerpt";
import { Check, eachValue, warning } from "./check";
import { tagsOf } from "./tags";

const ED25519_BYTES = 32;
const LEAST_RSA_BITS = 1024;
const COPY_AGAIN = "Copy the whole key again from your mail service.";

/** Undefined for anything but a public RSA key. */
function rsaBitsOf(key: Buffer): number | undefined {
  const sizes = (["spki", "pkcs1"] as const).map((type) => {
    try {
      const parsed = createPublicKey({ key, format: "der", type });
      // OpenSSL overlooks bytes after the key, and would derive one from a private key.
      const isWhole =
        parsed.asymmetricKeyType === "rsa" && parsed.export({ format: "der", type }).length >= key.length - 2;
      return isWhole ? parsed.asymmetricKeyDetails?.modulusLength : undefined;
    } catch {
      return undefined;
    }
  });
  return sizes.find(Boolean);
}

export const dkimKey: Check = {
  name: "dkim-key",
  types: ["TXT"],
  find: eachValue((value, { name }) => {
    const claims = /^"?v\s*=\s*DKIM1/.test(value);
    if (!claims && !name.includes("._domainkey.")) return [];
    const tags = new Map(tagsOf(value).map((tag) => [tag.name, tag.value]));
    const key = tags.get("p")?.replace(/\s/g, "");
    if (key === undefined) return claims ? [`has no DKIM key: the tag p is missing. ${COPY_AGAIN}`] : [];
    // An empty key is a revoked one.
    if (key === "") return [];
    if (!/^[a-z0-9+/]+={0,2}$/i.test(key)) return [`has a DKIM key that is not base64. ${COPY_AGAIN}`];
    const algorithm = tags.get("k")?.toLowerCase() ?? "rsa";
    if (algorithm !== "rsa" && algorithm !== "ed25519")
      return [warning(`has the unknown DKIM key type ${excerpt(algorithm)}. Write k=rsa or k=ed25519.`)];
    const bytes = Buffer.from(key, "base64");
    const bits = algorithm === "rsa" ? rsaBitsOf(bytes) : undefined;
    if (bits && bits < LEAST_RSA_BITS)
      return [
        `has a DKIM key of ${bits} bits, and receivers reject any under ${LEAST_RSA_BITS}. Have your mail service make one of 2048.`,
      ];
    if (algorithm === "rsa" ? bits : bytes.length === ED25519_BYTES) return [];
    return [`has a DKIM key that does not decode as a public ${algorithm} key, and may be cut short. ${COPY_AGAIN}`];
  }),
};
