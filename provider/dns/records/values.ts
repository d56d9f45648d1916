// What a value means. Each meaning has one canonical spelling, which means the same when it is declared or read again.
import { isIPv4, isIPv6 } from "node:net";
import { asciiName, LONGEST_NAME_TEXT } from "../../api/names";
import { messageOf, MijnHostError, unlessInvalid } from "../../shared/errors";
import { excerpt } from "../../shared/excerpt";
import { isDnsName } from "./names";
import { pastedTxt } from "./pasted-txt";
import { looksPasted, pastedValue } from "./pasted-values";
import { hostPositions, isKnownType } from "./record-types";
import { needsQuotes, quote, splitWords, txtText, unquote } from "./text-values";

const LONGEST_TXT_BYTES = 65_000;
const LONGEST_VALUE = 300_000;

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

/** A name with a dot in it is taken as full; a lone label or `@` lies in the zone, and stays as it is without one. */
const host: Part = (text, domain) => {
  if (text.length > LONGEST_NAME_TEXT) return undefined;
  if (domain === "" && /^(@|[\w-]+)$/.test(text)) return text;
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

export const TYPES_WITH_FORM = Object.keys(FORMS);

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

/** Types without a form pass through, apart from their spacing and their host names. */
function byWords(type: string, value: string, domain: string): string {
  if (!isKnownType(type) || type === "SPF") return value;
  const words = splitWords(value);
  for (const at of hostPositions(type, words)) words[at] = hostOrNone(words[at] ?? "", domain) ?? words[at] ?? "";
  return words.join(" ");
}

/** Bare where that is safe. Text that would be misread or cleaned if it were declared bare is quoted. */
function canonicalTxt(text: string): string {
  if (Buffer.byteLength(text) > LONGEST_TXT_BYTES)
    throw new MijnHostError(`it is longer than the ${LONGEST_TXT_BYTES} bytes that DNS can carry`);
  const misread = needsQuotes(text) || (looksPasted(text) && unlessInvalid(() => pastedTxt(text)) !== text);
  return misread ? quote(text) : text;
}

/** Takes every character as meant. */
function canonical(type: string, value: string, domain: string): string {
  if (type === "TXT") return canonicalTxt(txtText(value));
  if (value === "") throw new MijnHostError("it is empty; give a value or remove the record");
  const form = FORMS[type];
  const result = form ? byParts(unquote(value)?.trim() ?? value, form.parts, domain) : byWords(type, value, domain);
  if (result === undefined) throw new MijnHostError(`write ${form?.form}`);
  return result;
}

/** The canonical spelling of a declared value, cleaned of what pasting adds. It refuses one that is not valid. */
export function parseValue(type: string, text: string, domain: string): string {
  const value = text.trim();
  try {
    if (value.length > LONGEST_VALUE)
      throw new MijnHostError(`it is longer than the limit of ${LONGEST_VALUE} characters`);
    if (/^\p{Cf}*$/u.test(value)) throw new MijnHostError("it is empty; give a value or remove the record");
    return type === "TXT" ? canonicalTxt(pastedTxt(value)) : canonical(type, pastedValue(type, value), domain);
  } catch (error) {
    throw new MijnHostError(`${excerpt(text)} is not a valid ${type} value: ${messageOf(error)}.`);
  }
}

/** What a value that the API holds means. Nothing is cleaned, and one that is not valid stands for itself. */
export function valueMeaning(type: string, text: string, domain: string): string {
  const meaning = unlessInvalid(() => canonical(type, text.trim(), domain)) ?? text;
  if (type === "TXT" || !looksPasted(meaning)) return meaning;
  // A refresh puts this among the declared values, where cleaning would hide that the zone needs mending.
  return (unlessInvalid(() => parseValue(type, meaning, domain)) ?? meaning) === meaning ? meaning : quote(meaning);
}

/** What a value in a program or in state means. Like `parseValue`, but it refuses nothing. */
export const declaredMeaning = (type: string, text: string, domain: string): string =>
  unlessInvalid(() => parseValue(type, text, domain)) ?? valueMeaning(type, text, domain);

/** What to send for a canonical value: without the quotes that only guard it against cleaning. */
export function apiValue(type: string, value: string): string {
  const text = unquote(value);
  return text !== undefined && !needsQuotes(text) && valueMeaning(type, text, "") === value ? text : value;
}

/** What to send for a declared value where there is no zone yet, as in a template: relative names stay relative. */
export const templateValue = (type: string, text: string): string =>
  apiValue(type, type === "TXT" ? parseValue(type, text, "") : pastedValue(type, text.trim()));

export const isTypeName = (type: string): boolean => /^[A-Z][A-Z0-9]{0,15}$/.test(type);

export function parseType(text: string): string {
  const type = text.trim().toUpperCase();
  if (!isTypeName(type))
    throw new MijnHostError(`${excerpt(text)} is not a record type. Use one such as A, CNAME, MX or TXT.`);
  return type;
}

export const isSpf = (type: string, value: string): boolean => type === "TXT" && /^v=spf1(\s|$)/i.test(txtText(value));
