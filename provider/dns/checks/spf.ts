// SPF, as RFC 7208 defines it.
import { isIPv4, isIPv6 } from "node:net";
import { asciiName, LONGEST_NAME_TEXT } from "../../api/names";
import { excerpt } from "../../shared/excerpt";
import { txtText } from "../records/text-values";
import { isSpf } from "../records/values";
import { Check, eachValue, warning } from "./check";
import { ZoneNames } from "./zone-names";

export const MOST_LOOKUPS = 10;
const MECHANISMS = ["all", "include", "a", "mx", "ptr", "ip4", "ip6", "exists"];
const LOOKS_UP = new Set(["include", "a", "mx", "ptr", "exists", "redirect"]);
const MACRO = /%\{[slodiphcrtv]\d*r?[-.+,/_=]*\}|%[%_-]/gi;

interface Term {
  text: string;
  qualifier: string;
  name: string;
  /** What follows the name, from its `:`, `/` or `=` on. */
  rest: string;
}

function termsOf(value: string): Term[] {
  const words = isSpf("TXT", value) ? txtText(value).split(/\s+/).slice(1).filter(Boolean) : [];
  return words.map((text) => {
    const [, qualifier = "", name = "", rest = ""] = /^([-+~?]?)([^:/=]*)(.*)$/s.exec(text) ?? [];
    return { text, qualifier, name: name.toLowerCase(), rest };
  });
}

function isDomain(text: string): boolean {
  const plain = text.replace(MACRO, "\0");
  if (/[^\0!-~]|%/.test(plain)) return false;
  // A macro at the end may stand for a whole name.
  if (plain.endsWith("\0")) return true;
  const labels = plain.replace(/\.$/, "").split(".");
  const top = labels.at(-1) ?? "";
  const plausible = (label: string) => label !== "" && (plain.includes("\0") || /^[\w/-]+$/.test(label));
  return labels.length > 1 && labels.every(plausible) && /^[a-z0-9-]+$/i.test(top) && !/^\d+$/.test(top);
}

const isPrefix = (bits: string | undefined, most: number) =>
  bits === undefined || (/^(0|[1-9]\d{0,2})$/.test(bits) && Number(bits) <= most);

function isNetwork(name: string, rest: string): boolean {
  const [, address = "", bits] = /^:([^/%]*)(?:\/(.*))?$/.exec(rest) ?? [];
  return name === "ip4" ? isIPv4(address) && isPrefix(bits, 32) : isIPv6(address) && isPrefix(bits, 128);
}

function isHostWithPrefixes(rest: string): boolean {
  const [prefixes = "", four, six] = /(?:\/(\d{1,3}))?(?:\/\/(\d{1,3}))?$/.exec(rest) ?? [];
  const host = rest.slice(0, rest.length - prefixes.length);
  return isPrefix(four, 32) && isPrefix(six, 128) && (host === "" || (host[0] === ":" && isDomain(host.slice(1))));
}

function faultOf({ text, qualifier, name, rest }: Term): string | undefined {
  const unless = (valid: boolean, form: string) =>
    valid ? undefined : `has the SPF term ${excerpt(text)}, which is not valid. Write it like ${form}.`;
  const names = (separator: string) => rest.startsWith(separator) && isDomain(rest.slice(1));
  if (name === "all") return unless(rest === "", "-all");
  if (name === "include" || name === "exists") return unless(names(":"), `${name}:_spf.example.net`);
  if (name === "ptr") return unless(rest === "" || names(":"), "ptr or ptr:example.net");
  if (name === "a" || name === "mx") return unless(isHostWithPrefixes(rest), `${name} or ${name}:mail.example.net`);
  if (name === "ip4") return unless(isNetwork(name, rest), "ip4:192.0.2.1 or ip4:192.0.2.0/24");
  if (name === "ip6") return unless(isNetwork(name, rest), "ip6:2001:db8::1 or ip6:2001:db8::/32");
  if (name === "redirect" || name === "exp") return unless(!qualifier && names("="), `${name}=_spf.example.net`);
  if (/^v=spf1$/i.test(text)) return "has v=spf1 twice in one value. Remove the second.";
  // Receivers skip modifiers that they do not know.
  if (!qualifier && rest.startsWith("=") && /^[a-z][\w.-]*$/.test(name)) return undefined;
  return `has the unknown SPF mechanism ${excerpt(text)}, which makes SPF fail. Use one of ${MECHANISMS.join(", ")}.`;
}

/** The terms that cost a look-up. Nothing after `all` is reached, and neither is a redirect beside it. */
export function lookupsOf(value: string): Term[] {
  const terms = termsOf(value);
  const end = terms.findIndex(({ name }) => name === "all");
  const reached = end < 0 ? terms : terms.slice(0, end).filter(({ name }) => name !== "redirect");
  return reached.filter(({ name }) => LOOKS_UP.has(name));
}

const lookupsByName = (zone: ZoneNames) =>
  new Map(zone.ofType("TXT").map(({ name, values }) => [name, values.flatMap(lookupsOf)]));

/** Follows what the zone itself holds, and stops as soon as the limit is passed. */
function hasTooManyLookups(value: string, zone: ZoneNames): boolean {
  const queue = lookupsOf(value);
  for (const { name, rest } of queue) {
    if (queue.length > MOST_LOOKUPS) break;
    if ((name !== "include" && name !== "redirect") || rest.length > LONGEST_NAME_TEXT) continue;
    const nested = zone.once(lookupsByName).get(asciiName(rest.slice(1))) ?? [];
    queue.push(...nested.slice(0, MOST_LOOKUPS));
  }
  return queue.length > MOST_LOOKUPS;
}

export const spfSyntax: Check = {
  name: "spf-syntax",
  types: ["TXT"],
  find: eachValue((value) => {
    if (!isSpf("TXT", value) && /^\s*v\s*[=:]\s*spf\s*1(?!\d)/i.test(txtText(value)))
      return ['is not read as SPF, which must start with exactly "v=spf1" and a space. Correct its start.'];
    const terms = termsOf(value);
    const twice = ["redirect", "exp"].filter((modifier) => terms.filter(({ name }) => name === modifier).length > 1);
    return [
      ...terms.flatMap((term) => faultOf(term) ?? []),
      ...twice.map((modifier) => `has the SPF modifier ${modifier} twice, which makes SPF fail. Keep one.`),
    ];
  }),
};

export const spfLookups: Check = {
  name: "spf-lookups",
  types: ["TXT"],
  find: eachValue((value, _, zone) =>
    hasTooManyLookups(value, zone)
      ? [
          `needs more than ${MOST_LOOKUPS} DNS look-ups, at which SPF fails. Remove senders that you no longer use, or replace a, mx and include with ip4 and ip6.`,
        ]
      : [],
  ),
};

export const spfAll: Check = {
  name: "spf-all",
  types: ["TXT"],
  find: eachValue((value) => {
    const all = termsOf(value).find(({ name }) => name === "all");
    return all && /^\+?$/.test(all.qualifier)
      ? [warning(`has ${excerpt(all.text)}, which lets anyone send mail in this name. Write -all or ~all.`)]
      : [];
  }),
};

export const spfAfterAll: Check = {
  name: "spf-after-all",
  types: ["TXT"],
  find: eachValue((value) => {
    const terms = termsOf(value);
    const end = terms.findIndex(({ name }) => name === "all");
    const skipped = terms.find(
      ({ name }, n) => end >= 0 && (name === "redirect" || (n > end && MECHANISMS.includes(name))),
    );
    const fix = skipped?.name === "redirect" ? "Remove one of the two." : "Move it in front.";
    return skipped
      ? [warning(`has ${excerpt(skipped.text)}, which receivers skip because of ${terms[end]?.text}. ${fix}`)]
      : [];
  }),
};
