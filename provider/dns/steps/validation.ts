// Holds the records that prove control of a name, for whichever resource needs them, and removes them again.
import { LastWriteFact, ValidationRowsFact, WritesToZoneFact } from "../../facts/zone-writes";
import { PublishedFact } from "../../framework/program/fact";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { DeleteEffect } from "../../framework/resource/lifecycle";
import { isRefused, note, Note, own, refuse, Step, warning } from "../../framework/resource/steps";
import { nameAndParents } from "../records/names";
import { setLabel, valueObject } from "../records/record-objects";
import { setKey } from "../records/record-set";
import { rowKey, ValidationRow } from "../records/validation-rows";
import { LastWrite } from "../writer/last-write";
import { additions, changes, Edit, mergeEdits, without } from "../zone/edits";
import { Zone } from "../zone/zone";
import { describePut } from "./lines";
import { OwnedInZone, readZone, zoneToPlanOn, zoneWrite } from "./zones";

export interface HeldRows extends OwnedInZone {
  /** The validation records that it wrote. */
  rows: ValidationRow[];
}

type Held = Frozen<Partial<HeldRows>>;
type RowsContext = Context<{ owned: Held }>;
type Rows = readonly ValidationRow[];

const keyOf = (row: ValidationRow) => rowKey(row, row.value);
const domainsOf = (rows: Rows) => [...new Set(rows.map(({ domain }) => domain))];

export const except = (rows: Rows, others: Rows): ValidationRow[] =>
  rows.filter((row) => !others.some((other) => keyOf(other) === keyOf(row)));

/**
 * Once a certificate has removed its last row, state no longer names the zone. So the write is published under every
 * name above that row.
 */
function lastWriteFacts(lastWrite: LastWrite): PublishedFact[] {
  const zones = new Set(lastWrite.edits.flatMap(({ name }) => nameAndParents(name)));
  return [...zones].map((domain) => LastWriteFact.about(domain, { lastWrite }));
}

export const validationFacts = ({ rows = [], lastWrite }: Held): PublishedFact[] => [
  ...domainsOf(rows).flatMap((domain) => [
    WritesToZoneFact.about(domain, {}),
    ValidationRowsFact.about(domain, { rows: rows.filter((row) => row.domain === domain) }),
  ]),
  ...(lastWrite ? lastWriteFacts(lastWrite) : []),
];

/** The validation records that the program's other resources own. Two packages for one CSR can share a record. */
export const rowsOfOthers = ({ program }: Context, domain: string): ValidationRow[] =>
  program.findAll(ValidationRowsFact, domain).flatMap(({ rows }) => rows);

export const rowRemoval = (row: ValidationRow): DeleteEffect => ({
  object: valueObject(row.domain, row, row.value),
  says: `Removes its validation record, unless another certificate needs it: ${keyOf(row)}`,
});

const unshared = (context: Context, rows: Rows) =>
  rows.filter((row) => except([row], rowsOfOthers(context, row.domain))[0]);

export const describeSpent = (context: Context, rows: Rows = []): Note[] =>
  unshared(context, rows).map((row) =>
    note(`Removes the spent validation record from ${row.domain}: ${setLabel(row.domain, row)} ${row.value}`),
  );

/** A set that also holds other people's values keeps its TTL. */
function editsFor(zone: Zone, spent: Rows, served: Rows, ttl?: number): Edit[] {
  const bySet = new Map<string, Edit>();
  for (const row of [...spent, ...served]) {
    const [present, absent] = served.includes(row) ? [[row.value], []] : [[], [row.value]];
    bySet.set(setKey(row), mergeEdits(bySet.get(setKey(row)), { name: row.name, type: row.type, present, absent }));
  }
  const isOurs = (edit: Edit) => without(zone.valuesOf(edit), [...edit.present, ...edit.absent]).length === 0;
  return [...bySet.values()].map((edit) =>
    isOurs(edit) && additions(zone, edit).length > 0 ? { ...edit, ttl } : edit,
  );
}

function conflictsOf(zone: Zone, edits: Edit[]): Step[] {
  return edits.flatMap((edit) => {
    const taken = edit.type === "CNAME" && without(zone.valuesOf(edit), [...edit.present, ...edit.absent]).length > 0;
    const other = edit.present.length > 0 && (zone.clashingWith(edit)[0] ?? (taken && edit));
    const remedy = "Remove that record, then run again.";
    return other
      ? refuse(`The validation record ${setKey(edit)} conflicts with the existing ${setKey(other)}. ${remedy}`, {})
      : [];
  });
}

async function planInZone(
  context: RowsContext,
  domain: string,
  spent: Rows,
  served: Rows,
  ttl?: number,
): Promise<Step<HeldRows>[]> {
  const { rows = [] } = context.state.owned;
  const added = except(served, rows);
  const sent = [...rows, ...added];
  const proven = { owned: { rows: except(sent, spent) } };
  // Rows that we hold already are only looked over while the authority is awaited, so any read will do.
  const zone = await (served.length > 0
    ? zoneToPlanOn(context, domain, added.length > 0 ? context.freshness : "any")
    : readZone(context, domain, (reader) => reader.view()));
  if (isRefused(zone)) return [zone];
  if (!(zone instanceof Zone)) {
    const says = `These validation records are only forgotten, as ${domain} uses other nameservers: ${spent.map(keyOf).join("; ")}`;
    return [own({ ...proven, ...(zone.elsewhere && warning(says)) })];
  }
  const edits = editsFor(zone, unshared(context, spent), served, ttl);
  if (!edits.some((edit) => edit.absent.length > 0 || changes(zone, edit))) return [own(proven)];
  const what = `the ${served.length > 0 ? "" : "removal of the "}validation records ${(served.length > 0 ? served : spent).map(keyOf).join("; ")}`;
  const step = zoneWrite<HeldRows>(context, zone, {
    edits,
    shared: served.some(({ type }) => type !== "CNAME"),
    what,
    first: { owned: { rows: sent } },
    proven: () => proven,
    goesOn: true,
  });
  return [...conflictsOf(zone, edits), ...describePut(zone, edits), step];
}

/** The steps that make the zones hold the `served` rows, and remove the `spent` ones. */
export async function planValidationRows(context: RowsContext, spent: Rows, served: Rows = [], ttl?: number) {
  const steps: Step<HeldRows>[] = [];
  for (const domain of domainsOf([...spent, ...served])) {
    const inZone = (rows: Rows) => rows.filter((row) => row.domain === domain);
    steps.push(...(await planInZone(context, domain, inZone(spent), inZone(served), ttl)));
  }
  return steps;
}
