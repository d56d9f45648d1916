// Checks that need nothing but the set itself.
import { excerpt } from "../../shared/excerpt";
import { parseCaa } from "../records/caa";
import { isWithin } from "../records/names";
import { isKnownType } from "../records/record-types";
import { Check, eachValue, warning } from "./check";

/** Which word names the digest's algorithm, and the hex digits that each algorithm gives. */
const DIGESTS: Partial<Record<string, { word: number; digits: Partial<Record<string, number>> }>> = {
  TLSA: { word: 2, digits: { 1: 64, 2: 128 } },
  DS: { word: 2, digits: { 1: 40, 2: 64, 3: 64, 4: 96 } },
  SSHFP: { word: 1, digits: { 1: 40, 2: 64 } },
};

export const caaTag: Check = {
  name: "caa-tag",
  types: ["CAA"],
  find: eachValue((value) => {
    const { tag, isKnownTag, isCritical } = parseCaa(value);
    if (isKnownTag) return [];
    const found = `has the unknown CAA tag ${excerpt(tag)}`;
    const fix = "Write issue, issuewild or iodef.";
    return isCritical
      ? [`${found}, marked critical, so no certificate can be issued. ${fix}`]
      : [warning(`${found}, which certificate authorities skip. ${fix}`)];
  }),
};

export const caaValue: Check = {
  name: "caa-value",
  types: ["CAA"],
  find: eachValue((value) => {
    const { tag, isKnownTag, text, issuer } = parseCaa(value);
    if (tag === "iodef" && !/^(mailto:|https?:\/\/)\S+$/i.test(text))
      return ["has an iodef value that is not a URL. Write it like mailto:security@example.com."];
    if (tag.startsWith("issue") && isKnownTag && !/^([a-z0-9-]+(\.[a-z0-9-]+)*)?$/i.test(issuer))
      return [`names the issuer ${excerpt(issuer)}, which allows no authority. Write one like letsencrypt.org.`];
    return [];
  }),
};

export const digestLength: Check = {
  name: "digest-length",
  types: Object.keys(DIGESTS),
  find: eachValue((value, { type }) => {
    const words = value.split(" ");
    const algorithm = words[DIGESTS[type]?.word ?? 0] ?? "";
    const [expected, found] = [DIGESTS[type]?.digits[algorithm], words.at(-1)?.length];
    return expected === undefined || expected === found
      ? []
      : [
          `has a digest of ${found} hex digits, and its type ${algorithm} gives ${expected}. Copy the whole digest, or correct the type.`,
        ];
  }),
};

export const unknownType: Check = {
  name: "unknown-type",
  find: ({ type }) =>
    isKnownType(type) ? [] : [warning("has a type that DNS does not know. Use one such as A, AAAA, CNAME, MX or TXT.")],
};

export const nullMx: Check = {
  name: "null-mx",
  types: ["MX"],
  find: eachValue((value, { values }) =>
    value.endsWith(" .") && values.length > 1
      ? ['has a null MX ("."), which says that no mail is accepted, beside another MX. Remove one of them.']
      : value.endsWith(" .") && value !== "0 ."
        ? [`has ${excerpt(value)}, and a null MX must have the priority 0. Write "0 .", or give it a host.`]
        : [],
  ),
};

export const zoneNameTwice: Check = {
  name: "zone-name-twice",
  find({ name, type, values }, { domain }) {
    const twice = `${domain}.${domain}`;
    const fix = "Remove the second; in zone text, a full name ends in a dot.";
    const targets = type === "TXT" ? [] : values.filter((value) => value.endsWith(`${twice}.`));
    return [
      ...(isWithin(name, twice) ? [warning(`has ${domain} twice in its name. ${fix}`)] : []),
      ...targets
        .filter((value) => isWithin(value.slice(value.lastIndexOf(" ") + 1, -1), twice))
        .map((value) => ({ value, ...warning(`points at a name that has ${domain} twice. ${fix}`) })),
    ];
  },
};
