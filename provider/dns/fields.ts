// The fields that resources with names or records have in common.
import * as z from "zod";
import { field, nested } from "../framework/resource/field";
import { bool, int, maybeEmpty, parsed, textUpTo } from "../framework/resource/input-types";
import { parseHostName } from "./records/names";
import { LONGEST_TTL } from "./records/record-set";
import { parseType } from "./records/values";

export const hostName = parsed(parseHostName);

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
