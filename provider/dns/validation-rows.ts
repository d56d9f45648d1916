// Which rows of a zone prove control of a domain to a certificate authority.
import { MijnHostClient } from "../api/client";
import { ignoring } from "../api/errors";
import { asciiName } from "../api/names";
import { perAccount, SharedRead } from "../api/sharing";
import { ValidationEntry } from "../api/types";
import { fullName, isWithin } from "./names";
import { setKey, SetName } from "./record-set";
import { valueMeaning } from "./values";
import { Zone } from "./zone";

export interface ValidationRow extends SetName {
  domain: string;
  value: string;
}

const WELL_KNOWN_NAME = /^_([0-9a-f]{32}|dnsauth|pki-validation|acme-challenge|certum)\./;

export const rowKey = (set: SetName, value: string): string => `${setKey(set)} ${value}`;

/** The rows that certificates of this run have written. */
export const rowsWritten = perAccount(() => new Set<string>());

export function validationRows(entries: ValidationEntry[], domain: string): ValidationRow[] {
  const rows = entries.flatMap(({ hostName, dnsRecord, dnsType, dnsValue }) => {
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

const expectedEntries = perAccount(
  (api) =>
    new SharedRead(async () =>
      ((await api.certificates.list().catch(ignoring("forbidden"))) ?? []).flatMap(({ validations }) => validations),
    ),
);

/** Tells validation rows by their name, or by the account's certificates if an undeclared row could be one. */
export async function validationTest(
  api: MijnHostClient,
  zone: Zone | undefined,
  isDeclared: (set: SetName, value: string) => boolean,
) {
  const couldBeOne = zone?.sets.some(
    (set) =>
      (set.type === "TXT" || set.type === "CNAME") &&
      set.name.startsWith("_") &&
      !WELL_KNOWN_NAME.test(set.name) &&
      set.values.some((value) => !isDeclared(set, value)),
  );
  const expected = zone && couldBeOne ? validationRows(await expectedEntries(api).since(), zone.domain) : [];
  const keys = new Set(expected.map((row) => rowKey(row, row.value)));
  return (set: SetName, value: string): boolean =>
    keys.has(rowKey(set, value)) || rowsWritten(api).has(rowKey(set, value));
}

export const hasValidationName = ({ name, type }: SetName): boolean =>
  (type === "TXT" || type === "CNAME") && WELL_KNOWN_NAME.test(name);
