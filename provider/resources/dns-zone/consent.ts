// The consent that a change to a whole zone needs: `adopt`, or the token of `confirmChange`.
import { relativeName } from "../../dns/records/names";
import { setLabel } from "../../dns/records/record-objects";
import { setKey } from "../../dns/records/record-set";
import { txtText } from "../../dns/records/text-values";
import { isTypeName } from "../../dns/records/values";
import { describeEdits, Describing } from "../../dns/steps/lines";
import { confirmationOf, Confirmed } from "../../dns/steps/removal-consent";
import { isDeclarable } from "../../dns/zone/declarable";
import { Edit, overwritten } from "../../dns/zone/edits";
import { literalPattern } from "../../dns/zone/patterns";
import { massDelete } from "../../dns/zone/whole-zone";
import { LiveSet, Zone } from "../../dns/zone/zone";
import { rowText } from "../../dns/zonefile/row-text";
import { askForToken, isConfirmed } from "../../framework/resource/confirm-change";
import { declarationOf } from "./declaration";
import { Inputs, ZoneContext, ZoneState } from "./fields";

type Owned = ZoneState["owned"];

const MOST_LINES_IN_A_REFUSAL = 100;
const LEAVING_THEM = "To leave them to someone else, list them in ignoreRecords. ";

export interface ZoneChange {
  zone: Zone;
  edits: Edit[];
  describing: Describing;
  /** The rows that would go, and that the program never declared. */
  undeclared: Zone;
  /** Those of them that have not taken the place of a declared one. */
  added: Zone;
}

function listed(lines: string[], indent = "  "): string {
  const more = lines.length - MOST_LINES_IN_A_REFUSAL;
  const rest = more > 0 ? [`There are ${more} more. \`mijnhost zone export\` saves the whole zone.`] : [];
  return [...lines.slice(0, MOST_LINES_IN_A_REFUSAL), ...rest].map((line) => `\n${indent}${line}`).join("");
}

/** It reads as TypeScript and as YAML. */
function asCode(fields: Record<string, unknown>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{ ${given.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", ")} },`;
}

function codeToPaste(inputs: Partial<Inputs>, { zone, describing }: ZoneChange, undeclared: Zone): string {
  const { valuesOf, sets: declared } = declarationOf(inputs);
  const nameOf = (set: LiveSet) => relativeName(set.name, undeclared.domain);
  const { isOurs, secret } = describing;
  const declaredTtls = new Map(declared.map((set) => [setKey(set), set.ttl]));
  /** The whole set is offered to paste, which is right whether the outside value was added or has replaced ours. */
  const declaring = (set: LiveSet) => {
    const own = (valuesOf(set) ?? []).filter((value) => zone.valuesOf(set).includes(value) || !isOurs(set, value));
    const values = [...(secret ? [] : own), ...set.values];
    const ttl = valuesOf(set) ? declaredTtls.get(setKey(set)) : set.ttl || undefined;
    if (inputs.records) return asCode({ name: nameOf(set), type: set.type, values, ttl });
    return values.map((value) => rowText({ name: set.name, type: set.type, ttl: ttl ?? set.ttl, value }));
  };
  const ignoring = (set: LiveSet) =>
    (valuesOf(set) ? set.values : [undefined]).map((value) =>
      asCode({
        name: literalPattern(nameOf(set)),
        type: isTypeName(set.type) ? set.type : undefined,
        value: value && literalPattern(set.type === "TXT" ? txtText(value) : value),
      }),
    );
  const isHidden = (set: LiveSet) => set.values.some((value) => describing.wasIgnored?.(set, value));
  const hidden = undeclared.sortedSets().filter(isHidden);
  const sets = undeclared.sortedSets().filter((set) => !isHidden(set));
  const odd = new Set(sets.filter((set) => !isDeclarable(undeclared, set)));
  const fit = sets.filter((set) => !odd.has(set));
  // A line of zone text that starts with a space has no name.
  const indent = inputs.records ? "  " : "";
  return [
    fit.length > 0 &&
      `\nTo keep them, add this to ${inputs.records ? "records" : "zonefile"}, ${secret ? "beside what it declares" : "in place of what it declares for the same name and type"}:${listed(fit.flatMap(declaring), indent)}`,
    odd.size > 0 &&
      `\nTo keep those that cannot be declared, add this to ignoreRecords:${listed([...odd].flatMap(ignoring))}`,
    hidden.length > 0 &&
      `\nThe zone has left these alone so far, so they may be secret. If they belong to a DnsRecord that you are removing, keep its pattern in ignoreRecords until a run has deleted it. To keep them, declare the values that \`mijnhost zone export\` shows:${listed(hidden.map((set) => setLabel(zone.domain, set)))}`,
  ]
    .filter(Boolean)
    .join("");
}

const linesOf = ({ zone, describing }: ZoneChange, edits: Edit[]) =>
  listed(describeEdits(zone, edits, describing).flatMap(({ says }) => says ?? []));

/** The refusal of a change to other people's records, in a zone that is not ours yet. */
export function missingAdoption(change: ZoneChange, { adopt }: Partial<Inputs>, owned: Owned): string[] {
  const { zone, edits, describing } = change;
  const altersTheirs = (edit: Edit) => overwritten(zone, edit).some(({ meaning }) => !describing.isOurs(edit, meaning));
  const needingAdopt = owned.zone || adopt ? [] : edits.filter(altersTheirs);
  if (needingAdopt.length === 0) return [];
  return [
    `Nothing was changed: ${zone.domain} holds records that this would remove or alter. Declare them, list them in ignoreRecords, or set adopt: true.${linesOf(change, needingAdopt)}`,
  ];
}

/** The rows that go only for a token. In a create, `adopt` is the consent to remove rows, except under `refuse`. */
function guardedRows(
  { zone, undeclared, added }: ZoneChange,
  { undeclaredRecords = "mend" }: Partial<Inputs>,
  owned: Owned,
) {
  if (undeclaredRecords === "refuse") return undeclared;
  if (undeclaredRecords === "remove" || !owned.zone) return new Zone(zone.domain, []);
  // Under `keep`, the edits remove only the rows that are in the way of declared ones.
  return undeclaredRecords === "keep" ? undeclared : added;
}

/** Why the change needs a token that the program lacks, or else the confirmation that it uses up. */
export function confirm(
  context: ZoneContext,
  change: ZoneChange,
  inputs: Partial<Inputs>,
): { refusals: string[]; confirmed?: Confirmed } {
  const { owned } = context.state;
  const { zone, edits } = change;
  const { allowMassDelete, undeclaredRecords } = inputs;
  const refusals: string[] = [];
  const guarded = guardedRows(change, inputs, owned);
  const mass = allowMassDelete ? undefined : massDelete(zone, edits);
  if (guarded.isEmpty && !mass) return { refusals };
  const confirmed = confirmationOf(zone, edits, owned);
  if (isConfirmed(context, confirmed.token)) return { refusals, confirmed };
  const remedy = askForToken(context, confirmed.token);
  // The code does not come last, as the dynamic host adds a colon to an error's last line.
  if (!guarded.isEmpty)
    refusals.push(
      `Nothing was changed: ${zone.domain} holds records that the program never declared, and ${undeclaredRecords === "keep" ? "they stand in the way of declared ones" : "this would remove them"}.${codeToPaste(inputs, change, guarded)}\n${undeclaredRecords === "keep" ? "" : LEAVING_THEM}To remove them, ${remedy}`,
    );
  if (mass) {
    const overwriting = edits.filter((edit) => overwritten(zone, edit).length > 0);
    refusals.push(
      `Nothing was changed: this would remove ${mass.removed} of the ${mass.size} records of ${zone.domain}. If that is meant, ${remedy} (allowMassDelete: true allows this and every later one.)${linesOf(change, overwriting)}`,
    );
  }
  return { refusals };
}
