// DNSSEC keys, and the DS records that stand for them at a registry.
import { createHash } from "node:crypto";
import { DnssecDs, DnssecKey } from "../../api/types";

const DIGESTS: Partial<Record<number, string>> = { 1: "sha1", 2: "sha256", 4: "sha384" };

/** RFC 3110: the exponent's length, the exponent, and a modulus of 512 to 4,096 bits. */
const isRsa = (key: Buffer) => {
  const [exponentBytes = 0] = key;
  const modulusBytes = key.length - 1 - exponentBytes;
  return exponentBytes >= 1 && exponentBytes <= 8 && modulusBytes >= 64 && modulusBytes <= 512;
};
const ofBytes = (length: number) => (key: Buffer) => key.length === length;

/** The algorithms that the API takes, each with the test of its keys. */
export const KEY_FORMS: Record<number, (key: Buffer) => boolean> = {
  6: (key) => key.length === 213 + 24 * (key[0] ?? 0),
  8: isRsa,
  10: isRsa,
  12: ofBytes(64),
  13: ofBytes(64),
  15: ofBytes(32),
  16: ofBytes(57),
};

type KeyText = Partial<DnssecKey> & { pubKey: string };

/** A record up to its key, with any owner, TTL and class. */
const RECORD_START = /(?<=^|\s)(?:(?:\S*[.@]\S*\s+)?(?:\d+\s+)?(?:IN\s+)?C?DNSKEY\s+)?(\d{1,5})\s+3\s+(\d{1,3})\s/i;
const SIGNATURE_LINE = /^(?:.*\sRRSIG\s+)?DNSKEY\s+\d+\s+\d+\s+\d+\s+\d{14}\s.*$/gim;

export const KEY_SIGNING_FLAGS = 257;

/**
 * Reads keys that are bare, or as DNS tools print them: `257 3 13 <key>`, alone or in whole DNSKEY records. Of several, it
 * gives the key-signing ones, if there are any.
 */
export function readKeys(text: string): KeyText[] {
  const [bare = "", ...parts] = text
    .replace(/;.*/g, "")
    .replace(/\([^)]*\)/g, (lines) => lines.replace(/\s/g, " "))
    .replace(/[()"']/g, " ")
    .replace(SIGNATURE_LINE, "")
    .split(RECORD_START);
  const keys: KeyText[] = [];
  while (parts.length > 0) {
    const [flags, alg, key = ""] = parts.splice(0, 3);
    const pubKey = key.replace(/\s/g, "");
    if (!keys.some((other) => other.pubKey === pubKey)) keys.push({ flags: Number(flags), alg: Number(alg), pubKey });
  }
  const signing = keys.filter(({ flags }) => flags === KEY_SIGNING_FLAGS);
  return signing.length > 0 ? signing : keys.length > 0 ? keys : [{ pubKey: bare.replace(/\s/g, "") }];
}

export const readKeyText = (text: string): KeyText => readKeys(text)[0] as KeyText;

export const fitsAlgorithm = ({ alg, pubKey }: DnssecKey): boolean =>
  /^[A-Za-z0-9+/]+={0,2}$/.test(pubKey) && KEY_FORMS[alg]?.(Buffer.from(pubKey, "base64")) === true;

const wireForm = ({ flags, alg, pubKey }: DnssecKey) =>
  Buffer.concat([Buffer.from([flags >> 8, flags, 3, alg]), Buffer.from(pubKey, "base64")]);

export const isSameKey = (a: DnssecKey, b: DnssecKey): boolean => wireForm(a).equals(wireForm(b));

/** RFC 4034, appendix B. */
export function keyTagOf(key: DnssecKey): number {
  const sum = wireForm(key).reduce((total, byte, n) => total + (n % 2 === 0 ? byte * 256 : byte), 0);
  return (sum + Math.floor(sum / 65_536)) % 65_536;
}

/** A digest of a type that we do not know is judged by its key tag alone. */
export function standsFor(ds: DnssecDs, key: DnssecKey, domain: string): boolean {
  if (ds.keytag !== keyTagOf(key) || ds.alg !== key.alg) return false;
  const hash = DIGESTS[ds.digestType];
  const owner = [...domain.split("."), ""].flatMap((label) => [label.length, ...Buffer.from(label)]);
  const digest = hash && createHash(hash).update(Buffer.from(owner)).update(wireForm(key)).digest("hex");
  return digest === undefined || digest === ds.digest.replace(/\s/g, "").toLowerCase();
}
