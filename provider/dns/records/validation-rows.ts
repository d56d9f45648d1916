// Which rows of a zone prove control of a domain to a certificate authority.
import { asciiName } from "../../api/names";
import { ValidationEntry } from "../../api/types";
import { fullName, isWithin } from "./names";
import { RecordSet, RowTest, setKey, SetName } from "./record-set";
import { valueMeaning } from "./values";

export interface ValidationRow extends SetName {
  domain: string;
  value: string;
}

const WELL_KNOWN_NAME = /^_([0-9a-f]{32}|dnsauth|pki-validation|acme-challenge|certum)\./;

const STAND_IN_LABEL = "mijnhost-wildcard-stand-in";

/** The target of a temporary CNAME that stands in for the wildcard below `parent`. No record has that name. */
export const standInTarget = (parent: string): string => `${STAND_IN_LABEL}.${parent}.`;

export const isStandIn: RowTest = ({ type }, value) => type === "CNAME" && value.startsWith(`${STAND_IN_LABEL}.`);

export const rowKey = (set: SetName, value: string): string => `${setKey(set)} ${value}`;

export function parseRowKey(key: string): RecordSet {
  const [name = "", type = "", ...words] = key.split(" ");
  return { name, type, values: [words.join(" ")] };
}

export function validationRows(validations: readonly ValidationEntry[], domain: string): ValidationRow[] {
  const rows = validations.flatMap(({ hostName, dnsRecord, dnsType, dnsValue }) => {
    const host = asciiName(hostName).replace(/^\*\./, "");
    if (!dnsRecord || !dnsType || !dnsValue || !isWithin(host, domain)) return [];
    const type = dnsType.toUpperCase();
    // A lone label lies under the host that is being validated.
    return [
      {
        domain,
        name: fullName(dnsRecord, dnsRecord.includes(".") ? domain : host),
        type,
        value: valueMeaning(type, dnsValue, domain),
      },
    ];
  });
  return [...new Map(rows.map((row) => [rowKey(row, row.value), row])).values()];
}

/** Only the account's certificates can tell whether such a set is a validation record. */
export const mayValidate = ({ name, type }: SetName): boolean =>
  (type === "TXT" || type === "CNAME") && name.startsWith("_");

export const hasValidationName = (set: SetName): boolean => mayValidate(set) && WELL_KNOWN_NAME.test(set.name);

/** A set that is there only while a name is proven, so that no program declares it and no restore touches it. */
export const isTemporary = (set: RecordSet): boolean =>
  hasValidationName(set) || set.values.some((value) => isStandIn(set, value));

export const isChallenge = ({ name, type }: SetName): boolean => type === "TXT" && name.startsWith("_acme-challenge.");
