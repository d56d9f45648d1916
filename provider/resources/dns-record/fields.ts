import * as z from "zod";
import { hostName, recordName, recordType, recordValues, ttl, waitForPropagation } from "../../dns/fields";
import { DeclaredRecord, setOf } from "../../dns/records/declared-record";
import { fullName } from "../../dns/records/names";
import { RecordSet } from "../../dns/records/record-set";
import { RoundedTtls } from "../../dns/records/rounded-ttls";
import { declaredMeaning } from "../../dns/records/values";
import { ignoreChecks } from "../../dns/steps/findings";
import { OwnedRemovals } from "../../dns/steps/removal-consent";
import { OwnedInZone } from "../../dns/steps/zones";
import { confirmChangeField } from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { field, output } from "../../framework/resource/field";
import { adopt, asSet, bool } from "../../framework/resource/input-types";

export const inputs = z.object({
  domain: field(hostName, "The domain whose zone it is, such as `example.com`.", { replaces: true }),
  name: field(
    recordName,
    'The record name, either relative, such as `www` or `*`, or in full. For the domain itself, give `@` or `""`.',
    {
      replaces: true,
      verbatim: true,
      meaning: (name, { domain }) => fullName(name, String(domain)),
    },
  ),
  type: field(recordType, "The record type, such as `A` or `MX`.", { replaces: true }),
  values: field(
    recordValues,
    "The values, in any order. An MX or SRV value starts with its priority. Give a TXT value as one string, without splitting it.",
    {
      verbatim: true,
      holdsRecords: true,
      meaning: (values, { type, domain }) =>
        asSet(values.map((value) => declaredMeaning(String(type), value, String(domain)))),
    },
  ),
  ttl: field(
    ttl.optional(),
    "The time to live, in seconds. If you omit it, a new set gets 900 and an existing set keeps its TTL.",
  ),
  shared: field(
    bool.default(false),
    "If true, the resource manages only these values, and leaves the set's other values and its TTL alone.",
  ),
  adopt: adopt("the existing records of this name and type, and remove records that conflict with them"),
  confirmChange: confirmChangeField(
    "When an update is refused because it would remove a value that someone else has added, set this to the token in the refusal to allow that. It allows only that one change, so you can leave it in the program.",
  ),
  ignoreChecks,
  waitForPropagation,
});

export const outputs = z.object({
  fqdn: field(output, "The full name, in lower case and without the final dot.", { staysKnown: true }),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

export interface Owned extends OwnedInZone, RoundedTtls, OwnedRemovals {
  /** The values that we wrote or adopted, as a read of the zone spells them. While a write is in doubt, also those that it sent. */
  record: DeclaredRecord;
  /** The set was made or adopted as a whole, and not `shared`. It is absent until the create has finished. */
  wholeSet: boolean;
}

export type RecordContext = PlanContext<Inputs, Outputs, Owned>;
export type RecordState = RecordContext["state"];

export const ownedSetOf = ({ values = [], ...place }: DeclaredRecord): RecordSet => ({ ...setOf(place), values });
