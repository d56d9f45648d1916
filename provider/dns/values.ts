import { isIPv4, isIPv6 } from "node:net";
import { messageOf, MijnHostError } from "../api/errors";
import { asciiName } from "../api/names";
import { excerpt, isDnsName } from "./names";
import { canonicalTxt, quote, unquote } from "./text-values";

/** Gives the one spelling of a part of a value, or undefined when it is not valid. */
type Part = (text: string, domain: string) => string | undefined;

const upTo =
  (max: number): Part =>
  (text) =>
    /^\d{1,10}$/.test(text) && Number(text) <= max ? String(Number(text)) : undefined;
const byte = upTo(255);
const short = upTo(65535);
const ipv4: Part = (text) => (isIPv4(text) ? text : undefined);
const ipv6: Part = (text) =>
  isIPv6(text) && !text.includes("%") ? new URL(`http://[${text}]`).hostname.slice(1, -1) : undefined;
const tag: Part = (text) => (/^[a-z0-9]+$/i.test(text) ? text.toLowerCase() : undefined);

const hex: Part = (text) => {
  const digits = text.replace(/\s/g, "").toLowerCase();
  return /^[0-9a-f]+$/.test(digits) && digits.length % 2 === 0 ? digits : undefined;
};

/** A name with a dot in it is taken as full; a lone label or `@` lies in the zone. */
const host: Part = (text, domain) => {
  const name = text === "@" ? domain : asciiName(text.includes(".") ? text : `${text}.${domain}`);
  return isDnsName(name) && !isIPv4(name) ? `${name}.` : undefined;
};
const hostOrNone: Part = (text, domain) => (text === "." ? text : host(text, domain));

const caaValue: Part = (text) => {
  const value = unquote(text) ?? (text.includes('"') ? undefined : text);
  return value === undefined ? undefined : quote(value);
};

const HOST_FORM = { parts: [host], form: "a host name, such as target.example.com" };

const FORMS: Partial<Record<string, { parts: Part[]; form: string }>> = {
  A: { parts: [ipv4], form: "an IPv4 address, such as 192.0.2.1" },
  AAAA: { parts: [ipv6], form: "an IPv6 address, such as 2001:db8::1" },
  CNAME: HOST_FORM,
  ALIAS: HOST_FORM,
  NS: HOST_FORM,
  PTR: HOST_FORM,
  MX: { parts: [short, hostOrNone], form: "a priority and a host name, such as 10 mail.example.com" },
  SRV: {
    parts: [short, short, short, hostOrNone],
    form: "priority, weight, port and host name, such as 10 5 443 sip.example.com",
  },
  CAA: { parts: [byte, tag, caaValue], form: 'flags, tag and value, such as 0 issue "letsencrypt.org"' },
  TLSA: { parts: [byte, byte, byte, hex], form: "usage, selector, matching type and hex data, such as 3 1 1 ab12" },
  DS: {
    parts: [short, byte, byte, hex],
    form: "key tag, algorithm, digest type and hex digest, such as 2371 13 2 ab12",
  },
  SSHFP: { parts: [byte, byte, hex], form: "algorithm, fingerprint type and hex fingerprint, such as 4 2 ab12" },
};

/** Whether the last word of a value of this type is a host name. */
export const endsInHost = (type: string): boolean => [host, hostOrNone].includes(FORMS[type]?.parts.at(-1) as Part);

function byParts(value: string, parts: Part[], domain: string): string | undefined {
  let rest = value;
  const read = parts.map((part, index) => {
    const word = index === parts.length - 1 ? rest : (/^\S*/.exec(rest)?.[0] ?? "");
    rest = rest.slice(word.length).trimStart();
    return word === "" ? undefined : part(word, domain);
  });
  return read.includes(undefined) ? undefined : read.join(" ");
}

/** The one spelling of a value, which is also the one we send. Unknown types pass through. */
export function parseValue(type: string, text: string, domain: string): string {
  const value = text.trim();
  try {
    if (value === "") throw new MijnHostError("it is empty; give a value or remove the record");
    if (type === "TXT") return canonicalTxt(value);
    const form = FORMS[type];
    const canonical = form ? byParts(unquote(value)?.trim() ?? value, form.parts, domain) : value;
    if (canonical === undefined) throw new MijnHostError(`write ${form?.form}`);
    return canonical;
  } catch (error) {
    throw new MijnHostError(`${excerpt(text)} is not a valid ${type} value: ${messageOf(error)}.`);
  }
}

/** Like `parseValue`, but a value that is not valid stands for itself. The zone may hold anything. */
export function valueMeaning(type: string, text: string, domain: string): string {
  try {
    return parseValue(type, text, domain);
  } catch {
    return text;
  }
}

export function parseType(text: string): string {
  const type = text.trim().toUpperCase();
  if (!/^[A-Z][A-Z0-9]{0,15}$/.test(type))
    throw new MijnHostError(`${excerpt(text)} is not a record type. Use one such as A, CNAME, MX or TXT.`);
  return type;
}

export const isSpf = (type: string, value: string): boolean => type === "TXT" && /^v=spf1(\s|$)/i.test(value);
