// Holds the records that prove control of a name, for whichever resource needs them, and removes them again.
import { LastWriteFact, ValidationRowsFact, WritesToZoneFact } from "../../facts/zone-writes";
import { PublishedFact } from "../../framework/program/fact";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { DeleteEffect } from "../../framework/resource/lifecycle";
import { isRefused, note, Note, own, refuse, Step, warning, Write, write } from "../../framework/resource/steps";
import { isRefusal } from "../../shared/errors";
import { nameAndParents } from "../records/names";
import { setLabel, valueObject } from "../records/record-objects";
import { setKey } from "../records/record-set";
import { rowKey, ValidationRow } from "../records/validation-rows";
import { LastWrite, writeAfter } from "../writer/last-write";
import { additions, changes, Edit, mergeEdits, othersValues } from "../zone/edits";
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
  return [...bySet.values()].map((edit) =>
    othersValues(zone, edit).length === 0 && additions(zone, edit).length > 0 ? { ...edit, ttl } : edit,
  );
}

function conflictsOf(zone: Zone, edits: Edit[]): Step[] {
  return edits.flatMap((edit) => {
    const taken = edit.type === "CNAME" && othersValues(zone, edit).length > 0;
    const other = edit.present.length > 0 && (zone.clashingWith(edit)[0] ?? (taken && edit));
    const remedy = "Remove that record, then run again.";
    return other
      ? refuse(`The validation record ${setKey(edit)} conflicts with the existing ${setKey(other)}. ${remedy}`, {})
      : [];
  });
}

export interface Serving {
  ttl?: number;
  /** Another's value that turns up in the meantime is not joined by a PUT. The next plan finds it. */
  givesWay?: boolean;
}

interface ZoneChange {
  zone: Zone;
  edits: Edit[];
  spent: Rows;
  served: Rows;
}

/** The change that a zone needs, or else the steps that need no write. */
async function planInZone(
  context: RowsContext,
  domain: string,
  spent: Rows,
  served: Rows,
  ttl?: number,
): Promise<ZoneChange | Step<HeldRows>> {
  const { rows = [] } = context.state.owned;
  const added = except(served, rows);
  const proven = { owned: { rows: except([...rows, ...added], spent) } };
  // Rows that we hold already are only looked over while the authority is awaited, so any read will do.
  const zone = await (served.length > 0
    ? zoneToPlanOn(context, domain, added.length > 0 ? context.freshness : "any")
    : readZone(context, domain, (reader) => reader.view()));
  if (isRefused(zone)) return zone;
  if (!(zone instanceof Zone)) {
    const says = `These validation records are only forgotten, as ${domain} uses other nameservers: ${spent.map(keyOf).join("; ")}`;
    return own({ ...proven, ...(zone.elsewhere && warning(says)) });
  }
  const edits = editsFor(zone, unshared(context, spent), served, ttl);
  return edits.some((edit) => edit.absent.length > 0 || changes(zone, edit))
    ? { zone, edits, spent, served }
    : own(proven);
}

/** The same fault, as one that may have had an effect. */
const unclear = (fault: Error) => Object.defineProperty(fault, "unclear", { value: true });

/** One step writes to all zones, as each step is followed by a plan that reads them all. */
function writeRows(context: RowsContext, zones: ZoneChange[], givesWay?: boolean): Write<HeldRows> {
  const { rows = [], lastWrite } = context.state.owned;
  const [spent, served] = [zones.flatMap((each) => each.spent), zones.flatMap((each) => each.served)];
  const what = `the ${served.length > 0 ? "" : "removal of the "}validation records ${(served.length > 0 ? served : spent).map(keyOf).join("; ")}`;
  const sent = [...rows, ...except(served, rows)];
  const send: Write<HeldRows>["send"] = async (sender, save) => {
    let held = sent;
    const shown: Edit[] = [];
    const results = await Promise.allSettled(
      zones.map(async ({ zone, edits, ...change }) => {
        const shared = change.served.some(({ type }) => type !== "CNAME");
        const step = zoneWrite<HeldRows>(context, zone, { what, edits, shared, givesWay: givesWay && shared });
        shown.push(...((await step.send(sender, save))?.owned?.lastWrite?.edits ?? []));
        save({ owned: { rows: (held = except(held, change.spent)) } });
      }),
    );
    const faults = results.flatMap((result) => (result.status === "rejected" ? [result.reason as Error] : []));
    // A refusal or a cancellation would take back what state has noted of the other zones.
    if (faults[0]) throw zones.length > 1 && isRefusal(faults[0]) ? unclear(faults[0]) : faults[0];
    return { owned: { lastWrite: { ...writeAfter(undefined, shown), shown: true } } };
  };
  const first = {
    owned: {
      rows: sent,
      lastWrite: writeAfter(
        lastWrite,
        zones.flatMap(({ edits }) => edits),
      ),
    },
  };
  const local = !zones.some(({ zone, edits }) => edits.some((edit) => changes(zone, edit)));
  return write(what, { first, send, local, confirmsItself: true });
}

/** The steps that make the zones hold the `served` rows, and remove the `spent` ones. */
export async function planValidationRows(
  context: RowsContext,
  spent: Rows,
  served: Rows = [],
  { ttl, givesWay }: Serving = {},
): Promise<Step<HeldRows>[]> {
  const steps: Step<HeldRows>[] = [];
  const zones: ZoneChange[] = [];
  for (const domain of domainsOf([...spent, ...served])) {
    const inZone = (rows: Rows) => rows.filter((row) => row.domain === domain);
    const planned = await planInZone(context, domain, inZone(spent), inZone(served), ttl);
    if ("kind" in planned) steps.push(planned);
    else zones.push(planned);
  }
  return [
    ...steps,
    ...zones.flatMap(({ zone, edits }) => [...conflictsOf(zone, edits), ...describePut(zone, edits)]),
    ...(zones.length > 0 ? [writeRows(context, zones, givesWay)] : []),
  ];
}
