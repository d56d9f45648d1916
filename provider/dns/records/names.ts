import { asciiName, checkNameText } from "../../api/names";
import { MijnHostError } from "../../shared/errors";
import { excerpt } from "../../shared/excerpt";

/** A service label may hold a plus, as `_sip+d2t` does. */
const LABEL = /^([a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9_])?|_[a-z0-9_+-]{0,61}[a-z0-9_])$/;
/** Route 53 writes the wildcard in octal, and BIND's escape for it is decimal. */
const ESCAPED_WILDCARD = /^\\0[45]2(?=\.|$)/;

export const isDnsName = (name: string): boolean =>
  name.length <= 253 && name.split(".").every((label) => LABEL.test(label));

export const isWithin = (name: string, domain: string): boolean => name === domain || name.endsWith(`.${domain}`);

export const parentOf = (name: string): string => name.slice(name.indexOf(".") + 1);

/** The wildcard that stands for the name in a certificate: `*.example.nl` for `www.example.nl`. */
export const wildcardFor = (name: string): string => name.replace(/^[^.]+/, "*");

/** Whether a certificate for `names` is good for `name`. */
export const covers = (names: readonly string[], name: string): boolean =>
  names.includes(name) || names.includes(wildcardFor(name));

/** The name itself, and then those above it, without the top level. */
export const nameAndParents = (name: string): string[] =>
  name
    .split(".")
    .slice(1)
    .map((_, n) => name.split(".").slice(n).join("."));

/**
 * The name whose records answer for this one (RFC 4592). That is the name itself if it exists, and otherwise the wildcard
 * below its closest ancestor that does. A name also exists if there are only names below it.
 */
export function answeringName(name: string, domain: string, exists: (name: string) => boolean): string {
  if (!isWithin(name, domain)) return name;
  let closest = name;
  while (closest !== domain && !exists(closest)) closest = parentOf(closest);
  return closest === name ? name : `*.${closest}`;
}

/** A domain or host name: two labels or more. */
export function parseHostName(text: string): string {
  const name = asciiName(checkNameText(text));
  if (!isDnsName(name) || !name.includes(".") || name.includes("_")) {
    throw new MijnHostError(
      `${excerpt(text)} is not a host or domain name. Write it like example.com, without a scheme, path or spaces.`,
    );
  }
  return name;
}

/** The full name of a record, from any spelling. It accepts whatever the API may hold. */
export function fullName(text: string, domain: string): string {
  const name = asciiName(text).replace(ESCAPED_WILDCARD, "*");
  if (name === "" || name === "@") return domain;
  if (text.trim().endsWith(".@")) return `${name.slice(0, -1)}${domain}`;
  return text.trim().endsWith(".") || isWithin(name, domain) ? name : `${name}.${domain}`;
}

export function parseRecordName(text: string, domain: string): string {
  const name = fullName(checkNameText(text), domain);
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
