// The lines that show how DNS record sets change.
import { RecordIndex } from "../../framework/resource/field";
import { Note, note } from "../../framework/resource/steps";

export interface SetChange {
  /** Removing a `foreign` value is always a loss. */
  removed: { value: string; foreign?: boolean }[];
  added: string[];
  /** The old and the new TTL, if it changes. */
  ttls?: unknown[];
  /** The TTL of a set that is there, which is how long resolvers may keep its old values. */
  ttl?: number;
}

/** The lines for one DNS record set. Values that make way for at least as many new ones are changed, and not lost. */
export function describeSet(domain: string | undefined, set: string, { removed, added, ttls, ttl }: SetChange): Note[] {
  const line = (sign: string, text: string, loses?: boolean) =>
    note(`${domain ? `${domain}: ` : ""}${sign} ${set} ${text}`, { loses });
  const [only] = removed;
  const cached = ttl === undefined || ttls ? "" : ` (TTL ${ttl})`;
  const values =
    only && removed.length === 1 && added.length === 1
      ? [line("~", `${only.value} -> ${added[0]}${cached}`, only.foreign)]
      : [
          ...removed.map(({ value, foreign }) => line("-", value, foreign || added.length < removed.length)),
          ...added.map((value) => line("+", value + cached)),
        ];
  return ttls ? [...values, line("~", `TTL ${ttls.join(" -> ")}`)] : values;
}

export function describeIndexes(domain: string | undefined, olds: RecordIndex, news: RecordIndex): Note[] {
  const valuesIn = (set: RecordIndex[string] | undefined) => (typeof set === "object" ? set : {});
  const lacking = (some: object, others: object) => Object.keys(some).filter((value) => !Object.hasOwn(others, value));
  return [...new Set([...Object.keys(olds), ...Object.keys(news)])].flatMap((set) => {
    const [before, after] = [valuesIn(olds[set]), valuesIn(news[set])];
    const moved = Object.keys(before).find((value) => Object.hasOwn(after, value) && before[value] !== after[value]);
    return describeSet(domain, set, {
      removed: lacking(before, after).map((value) => ({ value })),
      added: lacking(after, before),
      ttls:
        moved === undefined ? undefined : [before[moved], after[moved]].map((ttl) => (ttl === true ? "(any)" : ttl)),
    });
  });
}
