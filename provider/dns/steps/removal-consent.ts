// The one rule of DnsRecord and DnsZone: an update removes a row that someone added only for a token in confirmChange.
import { CountsTokens, spendToken, tokenFor, tokensUsed } from "../../framework/resource/confirm-change";
import { RowTest, SetName } from "../records/record-set";
import { rowKey } from "../records/validation-rows";
import { driftedRows, ExpectedValues, foreignRemovals } from "../zone/added-rows";
import { additions, Edit, needsNewTtl, removals, without } from "../zone/edits";
import { Zone } from "../zone/zone";

export interface Confirmed {
  token: string;
  parts: readonly string[];
}

export interface OwnedRemovals extends CountsTokens {
  /** A confirmed change that is in doubt. Its token still covers what is left of it. */
  confirmed: Confirmed;
  /** The rows, ours or drifted, that writes in doubt have set out to remove. */
  removing: readonly string[];
}

type Owned = Partial<OwnedRemovals>;

/** All that the change does, whatever the order or spelling of the program and of the read. */
const partsOf = (zone: Zone, edits: Edit[]): string[] =>
  edits
    .flatMap((edit) => [
      ...removals(zone, edit).map(({ meaning }) => `- ${rowKey(edit, meaning)}`),
      ...additions(zone, edit).map((value) => `+ ${rowKey(edit, value)} ${edit.ttl}`),
      ...(needsNewTtl(zone, edit) ? [`~ ${rowKey(edit, String(edit.ttl))}`] : []),
    ])
    .sort();

/** What is left of a confirmed change that failed halfway keeps its token. */
export function confirmationOf(zone: Zone, edits: Edit[], owned: Owned): Confirmed {
  const parts = partsOf(zone, edits);
  const begun = new Set(owned.confirmed?.parts);
  if (owned.confirmed && parts.every((part) => begun.has(part))) return owned.confirmed;
  return { token: tokenFor(JSON.stringify([zone.domain, tokensUsed(owned), parts])), parts };
}

export interface Removals {
  /** The rows that would go, and that are not ours. */
  foreign: Zone;
  /** Those of them that someone has added. */
  added: Zone;
  /** The patches to `owned` before the write and once it is proven, given the token that it uses. */
  first(confirmed: Confirmed | undefined): Owned;
  proven(confirmed: Confirmed | undefined): Owned;
  /** A drifted row that this read lacks has been removed. If it comes back, someone has added it. */
  halfway(read: Zone): Owned;
}

/** `declaredAt` gives the values of a set that the last finished update declared. */
export function judgeRemovals(
  zone: Zone,
  edits: Edit[],
  owned: Owned,
  { isOurs, declaredAt }: { isOurs: RowTest; declaredAt: ExpectedValues },
): Removals {
  // After a failed write, a value of ours may be missing by our own doing, and a drifted one may still be there beside ours.
  const removing = new Set(owned.removing);
  const expectedAt = (set: SetName) => declaredAt(set).filter((value) => !removing.has(rowKey(set, value)));
  const foreign = foreignRemovals(zone, edits, isOurs);
  const drifted = driftedRows(zone, edits, foreign, expectedAt);
  const free = new Set([...removing, ...drifted]);
  const ours = edits.flatMap((edit) =>
    edit.absent.filter((value) => isOurs(edit, value)).map((value) => rowKey(edit, value)),
  );
  const setOut = [...new Set([...free, ...ours])];
  const halfway = (read: Zone): Owned => {
    const gone = new Set(
      foreign.sets.flatMap((set) => without(set.values, read.valuesOf(set)).map((value) => rowKey(set, value))),
    );
    return { removing: setOut.filter((row) => !gone.has(row)) };
  };
  return {
    halfway,
    foreign,
    added: new Zone(
      zone.domain,
      foreign.sets.flatMap((set) => set.rows.filter(({ meaning }) => !free.has(rowKey(set, meaning)))),
    ),
    first: (confirmed) => ({ removing: setOut, confirmed: confirmed ?? owned.confirmed }),
    proven: (confirmed) => ({
      removing: undefined,
      confirmed: undefined,
      ...((confirmed ?? owned.confirmed) && spendToken(owned)),
    }),
  };
}

export const NEEDS_TOKEN =
  "This change needs confirmChange. Its token is only known once all records are, so `up` will stop here and give it.";
