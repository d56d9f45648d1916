import * as z from "zod";
import { hostName, recordName, RecordSetInput, waitForPropagation } from "../../dns/fields";
import { MOST_ZONE_RECORDS, setKey, SetName } from "../../dns/records/record-set";
import { RoundedTtls } from "../../dns/records/rounded-ttls";
import { parseType } from "../../dns/records/values";
import { ignoreChecks } from "../../dns/steps/findings";
import { OwnedRemovals } from "../../dns/steps/removal-consent";
import { OwnedInZone } from "../../dns/steps/zones";
import { MOST_IGNORE_PATTERNS } from "../../dns/zone/ignore";
import { KEEP_MARKER } from "../../dns/zonefile/kept-rows";
import { LONGEST_ZONEFILE } from "../../dns/zonefile/parse";
import { confirmChangeField } from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { field, nested, outputList, Props } from "../../framework/resource/field";
import { adopt, asSet, bool, oneOf, parsed, text } from "../../framework/resource/input-types";
import { declarationOf, DeclaredZone } from "./declaration";

export const MOST_REMOVED_ROWS = 1000;
export const MOST_REMOVED_CHARACTERS = 500_000;

/** Ends the line of a removed row that the zone had left alone, and that a DnsRecord may have given as a secret. */
export const SECRET_MARK = " ; may be secret";
export const isMarkedSecret = (line: string): boolean => line.endsWith(SECRET_MARK);

const IgnoredRecords = nested("IgnoredRecords", "A pattern for records that someone else manages.", {
  name: field(recordName, "A record name, in which `*` stands for any text and `\\*` for a star."),
  type: field(
    parsed((type) => (type === "*" ? type : parseType(type))).optional(),
    "The record type. If you omit it, the pattern matches every type.",
  ),
  value: field(
    text.optional(),
    "A record value, with the same wildcards as `name`. Matching values are left alone even in a set that the zone declares. If you omit it, the pattern matches every value.",
  ),
});

function zoneMeaning(_: unknown, siblings: Props) {
  const { sets, kept } = declarationOf(siblings);
  const keptSets = kept.map(setKey);
  return asSet([...sets.map(({ name, type, values, ttl }) => [name, type, values.toSorted(), ttl]), ...keptSets]);
}

export const inputs = z.object({
  domain: field(hostName, "The domain whose zone it is, such as `example.com`.", { replaces: true }),
  records: field(
    z.array(RecordSetInput).max(MOST_ZONE_RECORDS).optional(),
    "Every record set of the zone. Give this or `zonefile`.",
    { omissionCounts: true, verbatim: true, holdsRecords: true, meaning: zoneMeaning },
  ),
  zonefile: field(z.string().max(LONGEST_ZONEFILE).optional(), "The zone as BIND text. Give this or `records`.", {
    omissionCounts: true,
    holdsRecords: true,
    meaning: zoneMeaning,
  }),
  ignoreRecords: field(
    z.array(IgnoredRecords).max(MOST_IGNORE_PATTERNS).optional(),
    "Patterns for the records that the zone must leave alone. A record that this resource declares is managed all the same.",
    { omissionCounts: true, meaning: asSet },
  ),
  undeclaredRecords: field(
    oneOf("mend", "remove", "refuse", "keep").optional(),
    "What an update does with rows that the program never declared. The default, `mend`, overwrites a value that has taken the place of a declared one, and needs `confirmChange` to remove any other. `remove` removes them all, `refuse` needs `confirmChange` for all, and `keep` leaves them.",
    { omissionCounts: true },
  ),
  confirmChange: confirmChangeField(
    "When a change is refused with a token, set this to that token to allow the change. It allows only that one change, so you can leave it in the program.",
  ),
  allowMassDelete: field(
    bool.optional(),
    "Allows removing more than 30% of a zone of ten or more records, for as long as it is set. `confirmChange` is safer.",
    {
      neverDiffs: true,
    },
  ),
  adopt: adopt("a zone in which it would remove or alter records"),
  ignoreChecks,
  waitForPropagation,
});

const changesWith = ["records", "zonefile", "ignoreRecords", "undeclaredRecords"];

export const outputs = z.object({
  currentRecords: field(
    z.array(RecordSetInput).default([]),
    "All record sets of the zone, including the ignored ones. It is a secret when the zone ignores or keeps records, as a `DnsRecord` may give one of those as a secret.",
    {
      secretIf: ({ ignoreRecords = [], undeclaredRecords, zonefile = "" }: DeclaredZone) =>
        ignoreRecords.length > 0 || undeclaredRecords === "keep" || zonefile.includes(KEEP_MARKER),
      holdsRecords: true,
      changesWith,
    },
  ),
  removedRecords: field(
    outputList,
    `The rows that updates removed and that the program never declared, as lines of zone text, oldest first. It holds the last ${MOST_REMOVED_ROWS}, within ${MOST_REMOVED_CHARACTERS} characters. It is a secret once it holds a row that the zone had ignored or kept.`,
    // In the plugin's preview, the value is the mark of an unknown.
    { changesWith, secretIf: ({ removedRecords: rows }) => Array.isArray(rows) && rows.some(isMarkedSecret) },
  ),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

export interface Owned extends OwnedInZone, RoundedTtls, OwnedRemovals {
  /** The zone was made as declared, or adopted. From then on, `undeclaredRecords` says what becomes of other rows. */
  zone: boolean;
  /** When it first wrote the zone after the domain switched to mijn.host's nameservers. */
  filledAt: number;
  /** Rows that are ours although the declaration does not show that, such as those of a write in doubt. */
  sent: string[];
  /** The sets to which writes are in doubt. */
  setsInDoubt: SetName[];
  /** Rows that it has stopped ignoring and that stay all the same, as those at a validation name do. */
  formerlyIgnored: string[];
}

export type ZoneContext = PlanContext<Inputs, Outputs, Owned>;
export type ZoneState = ZoneContext["state"];
