import * as z from "zod";
import { MijnHostError } from "../api/errors";
import { field, nested } from "../framework/resource/field";
import { bool, int, maybeEmpty, parsed, text, textUpTo } from "../framework/resource/input-types";
import { excerpt, parseHostName } from "./records/names";
import { LONGEST_TTL } from "./records/record-set";
import { parseType } from "./records/values";

export const hostName = parsed(parseHostName);

export const certificateName = parsed((name) => {
  if (/^[\w@-]+$|,/.test(name))
    throw new MijnHostError(
      `${excerpt(name)} is not one full name. Give each name as an item of its own, with its domain, such as www.example.com`,
    );
  return name.startsWith("*.") ? `*.${parseHostName(name.slice(2))}` : parseHostName(name);
});

export const retryOrder = (mayCharge: "month" | "once") =>
  field(
    text.optional(),
    "To order again after an order has failed, or when it is unclear whether it was placed, set this to any new string. At other times, changing it does nothing.",
    { neverDiffs: true, mayCharge },
  );

export const confirmMove = field(
  text.optional(),
  "To change nameservers or DNSSEC sooner than is safe, because you have arranged a secure transfer between both DNS hosts, set this to the token in the refusal.",
  { neverDiffs: true },
);

export const output = z.string().default("");
export const outputList = z.array(z.string()).default([]);

export const recordName = maybeEmpty;
export const recordType = parsed(parseType);
export const recordValues = z
  .array(textUpTo(300_000))
  .min(1, "needs at least one value")
  .max(1000, "has more than the limit of 1000 values");
export const ttl = int(1, LONGEST_TTL);

export const waitForPropagation = field(
  bool.optional(),
  "If true, a create or update finishes only when each of the zone's nameservers serves its change.",
  { neverDiffs: true },
);

export const RecordSetInput = nested("RecordSet", "All values of one name and type.", {
  name: field(recordName, 'The record name, either relative or in full. For the domain itself, give `@` or `""`.'),
  type: field(recordType, "The record type, such as `A` or `MX`."),
  values: field(recordValues, "The values, in any order. An MX or SRV value starts with its priority."),
  ttl: field(
    ttl.optional(),
    "The time to live, in seconds. If you omit it, a new set gets 900 and an existing set keeps its TTL.",
  ),
});

/** The id of an import or `get`, for objects that the API numbers. */
export function digits(id: string): string {
  if (!/^\d+$/.test(id)) throw new MijnHostError(`"${id}" is not an id. Give the digits that the control panel shows.`);
  return id;
}
