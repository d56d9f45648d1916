// The records in a DNS response, in the spelling that those of a zone have.
import { Answer, MxData, SrvData } from "dns-packet";
import { isUtf8 } from "node:buffer";
import { ZoneRow } from "../../api/types";
import { isWithin } from "../records/names";
import { SetName } from "../records/record-set";
import { quote } from "../records/text-values";
import { valueMeaning } from "../records/values";
import { isSuccess, Response } from "./query";

type Data<T extends Answer["type"]> = Extract<Answer, { type: T; data: unknown }>["data"];

const host = (name: string) => name.replace(/\.?$/, ".");

const SPELLINGS: Partial<Record<string, (data: never) => string>> = {
  A: String,
  AAAA: String,
  CNAME: host,
  DNAME: host,
  NS: host,
  PTR: host,
  TXT: (pieces: Buffer[]) => quote(Buffer.concat(pieces).toString()),
  MX: ({ preference, exchange }: MxData) => `${preference} ${host(exchange)}`,
  SRV: ({ priority, weight, port, target }: SrvData) => `${priority} ${weight} ${port} ${host(target)}`,
  CAA: ({ flags, tag, value }: Data<"CAA">) => `${flags} ${tag} ${quote(value)}`,
  TLSA: (data: Data<"TLSA">) =>
    `${data.usage} ${data.selector} ${data.matchingType} ${data.certificate.toString("hex")}`,
  DS: (data: Data<"DS">) => `${data.keyTag} ${data.algorithm} ${data.digestType} ${data.digest.toString("hex")}`,
  DNSKEY: (data: Data<"DNSKEY">) => `${data.flags} 3 ${data.algorithm} ${data.key.toString("base64")}`,
  SSHFP: (data: Data<"SSHFP">) => `${data.algorithm} ${data.hash} ${data.fingerprint}`,
};

export const canLookUp = (type: string): boolean => Object.hasOwn(SPELLINGS, type);

export interface Reply {
  exists: boolean;
  /** It comes from a zone's own nameserver, so its TTLs have not been counted down in a cache. */
  authoritative: boolean;
  /** With those of the names that a CNAME leads to. Names have no final dot. */
  rows: ZoneRow[];
  /** The records whose bytes are not UTF-8, which no value can hold. They are not among `rows`. */
  binary: SetName[];
  /** The NS records of the delegation that the name lies in, when the server does not answer for it, and their addresses. */
  referral: ZoneRow[];
  glue: ZoneRow[];
  /** The zone that says that there is no such record. */
  deniedBy?: string;
  /** The tags of the keys that have a current signature on the answer. */
  signers: number[];
}

function isBinary(record: Answer): boolean {
  if (record.type === "TXT") return !isUtf8(Buffer.concat(record.data as Buffer[]));
  return record.type === "CAA" && record.data.value.includes("\uFFFD");
}

const rowsIn = (records: Answer[] = []): ZoneRow[] =>
  records.flatMap((record) => {
    const { name, type, ttl = 0, data } = record as Answer & { ttl?: number; data: never };
    const value = isBinary(record) ? undefined : SPELLINGS[type]?.(data);
    return value === undefined ? [] : { name: name.toLowerCase(), type, ttl, value: valueMeaning(type, value, "") };
  });

const isCurrent = ({ inception, expiration }: Data<"RRSIG">) =>
  inception * 1000 <= Date.now() && Date.now() < expiration * 1000;

/** Undefined for a response that proves nothing. */
export function replyIn(response: Response | undefined): Reply | undefined {
  if (!response || !isSuccess(response)) return undefined;
  const { answers = [], authorities = [], additionals, flag_aa: authoritative } = response;
  const deniedBy = authorities.find(({ type }) => type === "SOA")?.name.toLowerCase();
  const refers = !authoritative && answers.length === 0 && deniedBy === undefined;
  return {
    exists: response.rcode === "NOERROR",
    authoritative,
    rows: rowsIn(answers),
    binary: answers.filter(isBinary).map(({ name, type }) => ({ name: name.toLowerCase(), type })),
    referral: refers ? rowsIn(authorities).filter(({ type }) => type === "NS") : [],
    glue: refers ? rowsIn(additionals) : [],
    deniedBy,
    signers: answers.flatMap((record) => (record.type === "RRSIG" && isCurrent(record.data) ? record.data.keyTag : [])),
  };
}

/** The rows of one set, without what a CNAME leads to. A zone gives the NS records of its delegations as a referral. */
export const rowsOf = ({ rows, referral }: Reply, { name, type }: SetName): ZoneRow[] =>
  [...rows, ...referral].filter((row) => row.name === name && row.type === type);

/** A zone's own nameserver denies every DS record, which stands in the zone above it (RFC 4035, 3.1.4.1). */
export function settles(reply: Reply, question: SetName): boolean {
  if (question.type !== "DS" || rowsOf(reply, question).length > 0) return true;
  const { deniedBy } = reply;
  return (
    deniedBy === "." || (deniedBy !== undefined && deniedBy !== question.name && isWithin(question.name, deniedBy))
  );
}
