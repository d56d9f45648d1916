// From the text of a record to what goes over the wire.
import { Answer } from "dns-packet";
import { SandboxRecord } from "../zone";
import { dsOf } from "./keys";

const QUOTED = /"((?:[^"\\]|\\.)*)"/g;

/** The bytes of a text that is bare, or in quoted pieces. */
export function textBytes(value: string): Buffer {
  if (value.replace(QUOTED, "").trim() !== "") return Buffer.from(value);
  const escaped = [...value.matchAll(QUOTED)].map(([, piece]) => piece).join("");
  const bytes = Buffer.from(escaped)
    .toString("latin1")
    .replace(/\\(\d{3}|.)/gs, (_, code: string) => (code.length === 3 ? String.fromCharCode(Number(code)) : code));
  return Buffer.from(bytes, "latin1");
}

function inPieces(bytes: Buffer): Buffer[] {
  const count = Math.max(Math.ceil(bytes.length / 255), 1);
  return Array.from({ length: count }, (_, n) => bytes.subarray(n * 255, (n + 1) * 255));
}

export function caaOf(value: string): { flags: number; tag: string; value: string } {
  const [, flags, tag = "", text = ""] = /^(\d+)\s+(\S+)\s+(.*)$/s.exec(value) ?? [];
  return { flags: Number(flags), tag, value: textBytes(text).toString() };
}

function dataOf({ type, value }: SandboxRecord): unknown {
  const words = value.trim().split(/\s+/);
  const [first, second, third, ...more] = words.map(Number);
  const hexFrom = (position: number) => Buffer.from(words.slice(position).join(""), "hex");
  switch (type) {
    case "A":
    case "AAAA":
    case "CNAME":
    case "DNAME":
    case "NS":
    case "PTR":
      return value;
    case "TXT":
      return inPieces(textBytes(value));
    case "CAA":
      return caaOf(value);
    case "MX":
      return { preference: first, exchange: words[1] };
    case "SRV":
      return { priority: first, weight: second, port: third, target: words[3] };
    case "TLSA":
      return { usage: first, selector: second, matchingType: third, certificate: hexFrom(3) };
    case "DS":
      return { keyTag: first, algorithm: second, digestType: third, digest: hexFrom(3) };
    case "DNSKEY":
      return { flags: first, algorithm: third, key: Buffer.from(words.slice(3).join(""), "base64") };
    case "SSHFP":
      return { algorithm: first, hash: second, fingerprint: words.slice(2).join("") };
    case "SOA": {
      const [refresh, retry, expire, minimum] = more;
      return { mname: words[0], rname: words[1], serial: third, refresh, retry, expire, minimum };
    }
    default:
      return undefined;
  }
}

/** Records of other types are left out. */
export const toAnswers = (records: SandboxRecord[]): Answer[] =>
  records.flatMap((record) => {
    const data = dataOf(record);
    return data === undefined ? [] : ({ name: record.name, type: record.type, ttl: record.ttl, data } as Answer);
  });

/** Each key claims to sign the set of keys, for ever. */
export const signaturesOf = (records: SandboxRecord[]): Answer[] =>
  records
    .filter(({ type }) => type === "DNSKEY")
    .map(({ name, ttl, value }) => {
      const [flags, , alg, pubKey = ""] = value.split(" ");
      const { keytag: keyTag, alg: algorithm } = dsOf(name, { flags: Number(flags), alg: Number(alg), pubKey });
      const lifetime = { originalTTL: ttl, inception: 0, expiration: 2 ** 32 - 1 };
      const signed = { typeCovered: "DNSKEY", labels: name.split(".").length - 1, signersName: name };
      return {
        name,
        ttl,
        type: "RRSIG",
        data: { ...signed, ...lifetime, keyTag, algorithm, signature: Buffer.alloc(64) },
      };
    });
