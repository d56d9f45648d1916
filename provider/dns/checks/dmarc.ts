// DMARC, as RFC 7489 defines it, with the tags np, psd and t that came later.
import { excerpt } from "../../shared/excerpt";
import { isWithin, parentOf } from "../records/names";
import { SetName } from "../records/record-set";
import { txtText } from "../records/text-values";
import { Check, eachValue, Problem, warning } from "./check";
import { Tag, tagsOf } from "./tags";

const POLICY_TAGS = ["p", "sp", "np"];

const isAddress = (uri: string) =>
  /^mailto:/i.test(uri) ? /^[^\s@]+@[^\s@]+$/.test(uri) : /^[a-z][a-z0-9+.-]*:\S+$/i.test(uri);
const matching = (pattern: RegExp, form: string) => ({ valid: (text: string) => pattern.test(text), form });
const ADDRESSES = {
  valid: (text: string) => text.split(",").every((uri) => isAddress(uri.trim())),
  form: "addresses such as mailto:dmarc@example.com, with commas between them",
};
const ALIGNMENT = matching(/^[rs]$/i, "r or s");

const FORMS = new Map([
  ["adkim", ALIGNMENT],
  ["aspf", ALIGNMENT],
  ["fo", matching(/^[01ds](\s*:\s*[01ds])*$/i, "0, 1, d or s, with colons between them")],
  ["pct", matching(/^(100|0?\d?\d)$/, "a number from 0 to 100")],
  ["psd", matching(/^[ynu]$/i, "y, n or u")],
  ["rf", matching(/^[\w:\s-]+$/, "afrf")],
  ["ri", matching(/^\d+$/, "a number of seconds")],
  ["rua", ADDRESSES],
  ["ruf", ADDRESSES],
  ["t", matching(/^[yn]$/i, "y or n")],
]);

const isDmarc = (value: string) => /^[vV]\s*=\s*DMARC1\s*(;|$)/.test(txtText(value));
/** A record under `_report._dmarc` only consents to reports, and has no policy. */
const holdsPolicy = ({ name }: SetName) => name.startsWith("_dmarc.");

/** Receivers skip a tag that they cannot read, and use the rest. */
function tagFaults({ name, value }: Tag): Problem[] {
  if (value === undefined)
    return [warning(`has ${excerpt(name)} in its DMARC value, which is not a tag. Write name=value.`)];
  const tag = name.toLowerCase();
  const form = FORMS.get(tag);
  if (form)
    return form.valid(value)
      ? []
      : [warning(`gives the DMARC tag ${tag} as ${excerpt(value)}, which receivers skip. Write ${form.form}.`)];
  if (tag === "v" || POLICY_TAGS.includes(tag)) return [];
  return [warning(`has the unknown DMARC tag ${excerpt(name)}, which receivers skip. Correct it or remove it.`)];
}

export const dmarcSyntax: Check = {
  name: "dmarc-syntax",
  types: ["TXT"],
  find: eachValue((value, set) => {
    if (!isDmarc(value))
      return holdsPolicy(set) && /dmarc|\bp\s*=/i.test(value)
        ? ['is not read as DMARC, which must start with exactly "v=DMARC1;". Correct its start.']
        : [];
    const tags = tagsOf(value);
    const seen = new Set<string>();
    const twice = tags.filter(({ name }) => seen.size === seen.add(name.toLowerCase()).size);
    return [
      ...tags.flatMap(tagFaults),
      ...twice.map(({ name }) => `has the DMARC tag ${excerpt(name)} twice. Keep one.`),
    ];
  }),
};

export const dmarcPolicy: Check = {
  name: "dmarc-policy",
  types: ["TXT"],
  find: eachValue((value, set) => {
    if (!isDmarc(value)) return [];
    const policies = tagsOf(value).filter(({ name }) => POLICY_TAGS.includes(name.toLowerCase()));
    const lacking = holdsPolicy(set) && !policies.some(({ name }) => name.toLowerCase() === "p");
    return [
      ...policies
        .filter((tag) => tag.value !== undefined && !/^(none|quarantine|reject)$/i.test(tag.value))
        .map((tag) => `has the unknown DMARC policy ${excerpt(tag.value ?? "")}. Write none, quarantine or reject.`),
      ...(lacking ? [warning("has no DMARC policy. Add p=none, p=quarantine or p=reject after v=DMARC1.")] : []),
    ];
  }),
};

export const dmarcDuplicate: Check = {
  name: "dmarc-duplicate",
  types: ["TXT"],
  find: (set) =>
    (holdsPolicy(set) ? set.values.filter(isDmarc).slice(1) : []).map((value) => ({
      value,
      message: "has more than one DMARC value, so receivers use none. Merge them into one.",
    })),
};

export const dmarcName: Check = {
  name: "dmarc-name",
  types: ["TXT"],
  find: eachValue((value, { name }) => {
    // A CNAME at another domain's _dmarc may lead to any name, and a wildcard answers for _dmarc too.
    const mayBeMeant = name.startsWith("*.") || /dmarc/.test(name.split(".", 1)[0] as string);
    const message = "holds a DMARC value, which receivers look for only at _dmarc. Move it there.";
    return !isDmarc(value) || /(^|\.)_dmarc\./.test(name) ? [] : [mayBeMeant ? warning(message) : message];
  }),
};

export const dmarcPct: Check = {
  name: "dmarc-pct",
  types: ["TXT"],
  find: eachValue((value) => {
    const share = isDmarc(value) ? tagsOf(value).find(({ name }) => name.toLowerCase() === "pct")?.value : undefined;
    return /^0?\d?\d$/.test(share ?? "")
      ? [
          warning(
            `has pct=${share}. RFC 9989 drops that tag, so newer receivers apply the policy to all mail. Remove it, and use t=y or a milder policy to test.`,
          ),
        ]
      : [];
  }),
};

/** Receivers send reports to another domain only if that domain consents (RFC 7489, 7.1). */
export const dmarcReports: Check = {
  name: "dmarc-reports",
  types: ["TXT"],
  find: eachValue((value, set, { domain }) => {
    if (!isDmarc(value) || !holdsPolicy(set)) return [];
    const uris = tagsOf(value).flatMap((tag) => (/^ru[af]$/i.test(tag.name) ? (tag.value?.split(",") ?? []) : []));
    const hosts = uris.flatMap(
      (uri) => /^\s*mailto:.*@([\w.-]+)/i.exec(uri)?.[1]?.toLowerCase().replace(/\.$/, "") ?? [],
    );
    return [...new Set(hosts)]
      .filter((host) => !isWithin(host, domain) && !isWithin(domain, host))
      .map((host) => {
        const needs = { name: `${parentOf(set.name)}._report._dmarc.${host}`, type: "TXT" };
        const message = `sends DMARC reports to ${host}, which gets them only if ${needs.name} has a TXT record "v=DMARC1". Add that record there. If it is there, as a report service normally has it, \`mijnhost zone check --live\` does not print this.`;
        return { ...warning(message), needs };
      });
  }),
};
