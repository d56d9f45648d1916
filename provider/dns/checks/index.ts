// Mistakes that the API accepts. The checks are pure, and make no DNS queries.
import { MijnHostError } from "../../shared/errors";
import { excerpt } from "../../shared/excerpt";
import { RecordSet, setKey, SetName } from "../records/record-set";
import { Check, Problem, Severity } from "./check";
import { cloudflareOnly, cloudflareProxy } from "./cloudflare";
import { caaTag, caaValue, digestLength, nullMx, unknownType, zoneNameTwice } from "./data";
import { dkimKey } from "./dkim";
import { dmarcDuplicate, dmarcName, dmarcPct, dmarcPolicy, dmarcReports, dmarcSyntax } from "./dmarc";
import { spfAfterAll, spfAll, spfLookups, spfSyntax } from "./spf";
import { cnameLoop, missingGlue, missingTarget, targetIsCname } from "./targets";
import { ZoneNames } from "./zone-names";

const CHECKS: Check[] = [
  spfSyntax,
  spfLookups,
  spfAll,
  spfAfterAll,
  dmarcSyntax,
  dmarcPolicy,
  dmarcDuplicate,
  dmarcName,
  dmarcPct,
  dmarcReports,
  dkimKey,
  caaTag,
  caaValue,
  digestLength,
  unknownType,
  missingTarget,
  targetIsCname,
  cnameLoop,
  missingGlue,
  nullMx,
  zoneNameTwice,
  cloudflareProxy,
  cloudflareOnly,
];

export const CHECK_NAMES: readonly string[] = CHECKS.map(({ name }) => name);

export interface Finding {
  check: string;
  set: SetName;
  /** The canonical value at fault. Absent when it is the set as a whole. */
  value?: string;
  severity: Severity;
  /** Full sentences that name the set, the fault and the fix. They may quote a part of the value. */
  message: string;
  needs?: Problem["needs"];
}

export interface CheckOptions {
  /** Whether the sets are all of the zone. If not, checks that need the rest are skipped. */
  whole: boolean;
  /** The names of checks to skip. */
  ignore?: readonly string[];
  /** Whether someone else may manage this set. */
  mayExist?: (set: SetName) => boolean;
  /** The sets that a Cloudflare export marks as proxied. */
  proxied?: readonly SetName[];
}

export function parseCheckName(text: string): string {
  const name = text.trim().toLowerCase();
  if (!CHECK_NAMES.includes(name))
    throw new MijnHostError(`${excerpt(text)} is not the name of a check. Choose from: ${CHECK_NAMES.join(", ")}.`);
  return name;
}

/** `sets` are canonical, as `parseSet` and `parseZonefile` give them. */
export function checkRecords(
  sets: RecordSet[],
  domain: string,
  { whole, ignore = [], mayExist, proxied = [] }: CheckOptions,
): Finding[] {
  const ignored = ignore.map(parseCheckName);
  const checks = CHECKS.filter(({ name, needsWhole }) => !ignored.includes(name) && (whole || !needsWhole));
  const zone = new ZoneNames(sets, domain, whole, mayExist, new Set(proxied.map(setKey)));
  const findings: Finding[] = [];
  for (const set of sets) {
    for (const check of checks) {
      if (check.types && !check.types.includes(set.type)) continue;
      for (const { value, severity = "error", message, needs } of check.find(set, zone)) {
        const { name, type } = set;
        findings.push({
          check: check.name,
          set: { name, type },
          value,
          severity,
          needs,
          message: `${setKey(set)} ${message}`,
        });
      }
    }
  }
  return findings;
}
