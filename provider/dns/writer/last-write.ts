// A read that lacks our own last write is stale, across runs too. So state notes that write and its time.
import { setKey } from "../records/record-set";
import { Edit, mergeEdits } from "../zone/edits";
import { MOST_SINGLE_REQUESTS } from "./requests";

/** After this long, what reads agree on is drift. */
export const LONGEST_LAG_MS = 300_000;

export interface LastWrite {
  at: number;
  edits: readonly Edit[];
  /** A read has shown it. Otherwise it may have had no effect. */
  shown?: boolean;
}

export const recentEdits = (write: LastWrite | undefined): readonly Edit[] =>
  write && Math.abs(Date.now() - write.at) < LONGEST_LAG_MS ? write.edits : [];

/**
 * After the writes A and then B within five minutes, a read can lack both. So the edits of A stay in the note. A larger
 * change than is kept here went in one PUT, which a read shows whole or not at all.
 */
export function writeAfter(earlier: LastWrite | undefined, edits: Edit[]): LastWrite {
  const bySet = new Map(recentEdits(earlier).map((edit) => [setKey(edit), edit]));
  for (const edit of edits.slice(-MOST_SINGLE_REQUESTS))
    bySet.set(setKey(edit), mergeEdits(bySet.get(setKey(edit)), edit));
  return { at: Date.now(), edits: [...bySet.values()].slice(-MOST_SINGLE_REQUESTS) };
}
