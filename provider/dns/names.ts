import { MijnHostError } from "../api/errors";
import { asciiName } from "../api/names";

const LABEL = /^[a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9_])?$/;

export const isDnsName = (name: string): boolean =>
  name.length <= 253 && name.split(".").every((label) => LABEL.test(label));

export const isWithin = (name: string, domain: string): boolean => name === domain || name.endsWith(`.${domain}`);

/** Cuts a value down to what an error message can hold. */
export const excerpt = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text);

/** A domain or host name: two labels or more. */
export function parseHostName(text: string): string {
  const name = asciiName(text);
  if (!isDnsName(name) || !name.includes(".") || name.includes("_")) {
    throw new MijnHostError(
      `${excerpt(text)} is not a host or domain name. Write it like example.com, without a scheme, path or spaces.`,
    );
  }
  return name;
}

/** The full name of a record, from any spelling. It accepts whatever the API may hold. */
export function fullName(text: string, domain: string): string {
  const name = asciiName(text);
  if (name === "" || name === "@") return domain;
  return text.trim().endsWith(".") || isWithin(name, domain) ? name : `${name}.${domain}`;
}

export function parseRecordName(text: string, domain: string): string {
  const name = fullName(text, domain);
  if (!isDnsName(name.replace(/^\*\./, "x."))) {
    throw new MijnHostError(
      `${excerpt(text)} is not a record name. Use labels of up to 63 letters, digits, "-" and "_", "@" for the apex, or "*" as the first label.`,
    );
  }
  if (!isWithin(name, domain))
    throw new MijnHostError(
      `${excerpt(text)} lies outside ${domain}. Drop the final dot to make it relative, or correct it.`,
    );
  return name;
}

/** The shortest spelling that `fullName` reads back as the same name. */
export function relativeName(name: string, domain: string): string {
  if (name === domain) return "@";
  const relative = name.slice(0, -domain.length - 1);
  return isWithin(name, domain) && !isWithin(relative, domain) ? relative : `${name}.`;
}

/** Whether a name fits a pattern in which `*` stands for any text, dots included. */
export function matchesPattern(name: string, pattern: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : Infinity;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    at = found < 0 || at === Infinity ? Infinity : found + part.length;
  }
  return at <= name.length - last.length && name.endsWith(last);
}
