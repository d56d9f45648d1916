// The consent that a change to a whole zone needs: `adopt`, or the token of `confirmChange`.
import { relativeName } from "../../dns/records/names";
import { setKey } from "../../dns/records/record-set";
import { txtText } from "../../dns/records/text-values";
import { rowKey } from "../../dns/records/validation-rows";
import { isTypeName } from "../../dns/records/values";
import { describeEdits, Describing } from "../../dns/steps/lines";
import { isDeclarable } from "../../dns/zone/declarable";
import { additions, Edit, needsNewTtl, overwritten, removals } from "../../dns/zone/edits";
import { literalPattern } from "../../dns/zone/patterns";
import { massDelete } from "../../dns/zone/whole-zone";
import { LiveSet, Zone } from "../../dns/zone/zone";
import { rowText } from "../../dns/zonefile/row-text";
import { askForToken, isConfirmed, tokenFor, tokensUsed } from "../../framework/resource/confirm-change";
import { declarationOf } from "./declaration";
import { RowTest } from "./edits";
import { Inputs, ZoneContext, ZoneState } from "./fields";

type Owned = ZoneState["owned"];
type Confirmed = NonNullable<Owned["confirmed"]>;

const MOST_LINES_IN_A_REFUSAL = 100;

export interface ZoneChange {
  zone: Zone;
  edits: Edit[];
  describing: Describing;
  /** The rows that would go, and that the program never declared. */
  undeclared: Zone;
}

export function undeclaredRemovals(zone: Zone, edits: Edit[], isOurs: RowTest): Zone {
  const rows = edits.flatMap((edit) => removals(zone, edit).filter(({ meaning }) => !isOurs(edit, meaning)));
  return new Zone(zone.domain, rows);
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

function codeToPaste(inputs: Partial<Inputs>, { zone, undeclared, describing }: ZoneChange): string {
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
  const sets = undeclared.sortedSets();
  const odd = new Set(sets.filter((set) => !isDeclarable(undeclared, set)));
  const fit = sets.filter((set) => !odd.has(set));
  // A line of zone text that starts with a space has no name.
  const indent = inputs.records ? "  " : "";
  return [
    fit.length > 0 &&
      `\nTo keep them, add this to ${inputs.records ? "records" : "zonefile"}, ${secret ? "beside what it declares" : "in place of what it declares for the same name and type"}:${listed(fit.flatMap(declaring), indent)}`,
    odd.size > 0 &&
      `\nTo keep those that cannot be declared, add this to ignoreRecords:${listed([...odd].flatMap(ignoring))}`,
  ]
    .filter(Boolean)
    .join("");
}

/** All that the change does, whatever the order or spelling of the program and of the read. */
const partsOf = ({ zone, edits }: ZoneChange): string[] =>
  edits
    .flatMap((edit) => [
      ...removals(zone, edit).map(({ meaning }) => `- ${rowKey(edit, meaning)}`),
      ...additions(zone, edit).map((value) => `+ ${rowKey(edit, value)} ${edit.ttl}`),
      ...(needsNewTtl(zone, edit) ? [`~ ${rowKey(edit, String(edit.ttl))}`] : []),
    ])
    .sort();

/** What is left of a confirmed change that failed halfway keeps its token. */
function confirmationOf(change: ZoneChange, owned: Owned): Confirmed {
  const { confirmed } = owned;
  const parts = partsOf(change);
  const begun = new Set(confirmed?.parts);
  if (confirmed && parts.every((part) => begun.has(part))) return confirmed;
  return { token: tokenFor(JSON.stringify([change.zone.domain, tokensUsed(owned), parts])), parts };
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

/** Why the change needs a token that the program lacks, or else the confirmation that it uses up. */
export function confirm(
  context: ZoneContext,
  change: ZoneChange,
  inputs: Partial<Inputs>,
): { refusals: string[]; confirmed?: Owned["confirmed"] } {
  const { owned } = context.state;
  const { zone, edits, undeclared } = change;
  const { allowMassDelete, undeclaredRecords } = inputs;
  const refusals: string[] = [];
  // Under `keep`, only rows in the way of declared ones would go, and for a create `adopt` covers those.
  const guarded =
    !undeclared.isEmpty && (undeclaredRecords === "refuse" || (undeclaredRecords === "keep" && owned.zone));
  const mass = allowMassDelete ? undefined : massDelete(zone, edits);
  if (!guarded && !mass) return { refusals };
  const confirmed = confirmationOf(change, owned);
  if (isConfirmed(context, confirmed.token)) return { refusals, confirmed };
  const remedy = askForToken(context, confirmed.token);
  // The code does not come last, as the dynamic host adds a colon to an error's last line.
  if (guarded)
    refusals.push(
      `Nothing was changed: ${zone.domain} holds records that the program never declared, and ${undeclaredRecords === "keep" ? "they stand in the way of declared ones" : "this would remove them"}.${codeToPaste(inputs, change)}\nTo remove them, ${remedy}`,
    );
  if (mass) {
    const overwriting = edits.filter((edit) => overwritten(zone, edit).length > 0);
    refusals.push(
      `Nothing was changed: this would remove ${mass.removed} of the ${mass.size} records of ${zone.domain}. If that is meant, ${remedy} (allowMassDelete: true allows this and every later one.)${linesOf(change, overwriting)}`,
    );
  }
  return { refusals };
}
