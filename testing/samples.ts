// A plausible value for each field of a declaration: by its name where that says more than its type.
import * as z from "zod";
import { Props } from "../provider/framework/resource/field";
import { inDays } from "../sandbox/dates";

/** `n` tells one resource from the next. */
const BY_NAME: [RegExp, (n: number) => unknown][] = [
  [/^(ip|ipv4|ipv4Address(es)?|value|values)$/, (n) => `203.0.113.${(n % 254) + 1}`],
  [/^ipv6/, (n) => `2001:db8::${n.toString(16)}`],
  [/^(id|owner|admin|tech|billing|reseller|customerNumber|invoiceNr)$|Ids?$/, (n) => String(1000 + n)],
  [/^(issue|invoice)Date$/, () => inDays(0)],
  [/Date$/, () => inDays(365)],
  [/^(domain|domainName|commonName|hostName|hostNames|fqdn|names)$/, () => "example.com"],
  [/^(hostname|reverse)$/, () => "web.example.com"],
  [/^nameservers$/, () => "ns1.mijn.host"],
  [/^(url|.*Url)$/, (n) => `https://example.com/${n}`],
  [/^email$/, () => "owner@example.com"],
  [/^status$/, () => "active"],
  [/^certificateStatus$/, () => "ACT"],
  [/^(type|dnsType)$/, () => "A"],
  [/^extension$/, () => "com"],
  [/^currency$/, () => "EUR"],
  [/^country$/, () => "NL"],
  [/^zonefile$/, () => "@ 900 IN A 203.0.113.1\n"],
];
const NUMBERS: Partial<Record<string, number>> = { ttl: 900, type: 301, alg: 13, flags: 257, digestType: 2 };
/** Where all is well, these are empty, and the flags that are not listed are false. */
const EMPTY = /^(errors|warnings|messages|notShown|removedRecords|validations|dnssecKeys|dnssecDs)$/;
const TRUE = /^(available|managedDns|isLockable|requested)$/;

function sampleOf(schema: z.core.$ZodType, name: string, n: number): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return sampleOf(schema.unwrap(), name, n);
  if (schema instanceof z.ZodPipe)
    return sampleOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in, name, n);
  if (schema instanceof z.ZodArray) return EMPTY.test(name) ? [] : [sampleOf(schema.element, name, n)];
  if (schema instanceof z.ZodObject) return samplesOf(schema, n);
  if (schema instanceof z.ZodEnum) return schema.options[0];
  if (schema instanceof z.ZodNumber) return NUMBERS[name] ?? (/price/i.test(name) ? 10 : 1);
  if (schema instanceof z.ZodBoolean) return TRUE.test(name);
  if (schema instanceof z.ZodUnknown) return {};
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1](n) ?? `mock-${name.toLowerCase()}`;
}

export const samplesOf = ({ shape }: z.ZodObject, n: number): Props =>
  Object.fromEntries(Object.entries<z.ZodType>(shape).map(([name, field]) => [name, sampleOf(field, name, n)]));
