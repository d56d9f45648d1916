// The DNS checks, as the warnings of a preview.
import * as z from "zod";
import { Context } from "../../framework/resource/context";
import { field } from "../../framework/resource/field";
import { parsed } from "../../framework/resource/input-types";
import { note, Note, warning } from "../../framework/resource/steps";
import { unlessInvalid } from "../../shared/errors";
import { DeclaredRecord } from "../records/declared-record";
import { parseSet, RecordSet, setKey } from "../records/record-set";
import { endsInHost } from "../records/values";
import { recordValuesAt } from "./declarations";

type Checks = typeof import("../checks");
type Findings = ReturnType<Checks["checkRecords"]>;

const MOST_FINDINGS = 50;
const LONGEST_CHAIN = 10;

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on use: a refresh runs no checks
const loadChecks = () => require("../checks") as Checks;

export const ignoreChecks = field(
  z
    .array(parsed((name) => loadChecks().parseCheckName(name)))
    .max(100)
    .optional(),
  "The names of the DNS checks whose warnings you want to silence, such as `spf-all`.",
  { neverDiffs: true },
);

/** What `find` finds in the inputs of these names. */
export function findings(context: Context, inputs: string[], find: (loaded: Checks) => Findings): Note[] {
  // Records that cannot be read are refused by validation, unless a refresh found them.
  const found = unlessInvalid(() => find(loadChecks())) ?? [];
  const secret = context.isSecret(...inputs);
  // Errors come first, so that the limit hides none from a gate.
  const ranked = found.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const lines = ranked.slice(0, MOST_FINDINGS).map(({ check, set, message, severity }) => {
    const hidden = `${setKey(set)} fails a check. Its value is secret, so run \`mijnhost zone check\` on it for the fix.`;
    return note(`${secret ? hidden : message} If it is meant, add "${check}" to ignoreChecks.`, {
      warns: true,
      error: severity === "error",
    });
  });
  return found.length > MOST_FINDINGS
    ? [...lines, warning(`The checks found ${found.length - MOST_FINDINGS} more.`)]
    : lines;
}

/** The stack's CNAMEs that a set points at, and those that they point at in turn. */
function cnamesBehind(context: Context, domain: string, set: RecordSet): RecordSet[] {
  const targetsOf = ({ values }: RecordSet) => values.map((value) => value.slice(value.lastIndexOf(" ") + 1, -1));
  const found = new Map<string, RecordSet>();
  const names = endsInHost(set.type) ? targetsOf(set) : [];
  for (const name of names) {
    const cname = { name, type: "CNAME", values: recordValuesAt(context, domain, { name, type: "CNAME" }) };
    if (cname.values.length === 0 || name === set.name || found.has(name) || found.size === LONGEST_CHAIN) continue;
    found.set(name, cname);
    names.push(...targetsOf(cname));
  }
  return [...found.values()];
}

/** A record is checked together with those of the stack that came before it. Only its own values are reported. */
export function recordFindings(context: Context, record: DeclaredRecord & { ignoreChecks?: string[] }): Note[] {
  const { domain, name, type, values = [], ignoreChecks: ignore } = record;
  if (domain === undefined || name === undefined || type === undefined) return [];
  return findings(context, ["values"], ({ checkRecords }) => {
    const own = parseSet({ name, type, values }, domain);
    const whole = { ...own, values: [...new Set([...own.values, ...recordValuesAt(context, domain, own)])] };
    return checkRecords([whole, ...cnamesBehind(context, domain, own)], domain, { whole: false, ignore }).filter(
      ({ set, value }) => set.name === own.name && (value === undefined || own.values.includes(value)),
    );
  });
}
