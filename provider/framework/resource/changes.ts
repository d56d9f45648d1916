// One line for each difference between two sets of inputs.
import { isObject } from "../../shared/json";
import { Context } from "./context";
import { Props, RecordIndex, traitsAt } from "./field";
import { note, Note } from "./steps";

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

function describeIndexes(domain: string | undefined, olds: RecordIndex, news: RecordIndex): Note[] {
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

/** A line for each of these inputs, or for each DNS record in them, with the old and the new value. */
export function describeChanges(context: Context, keys: string[], olds: object, news: object): Note[] {
  const { inputs, indexRecords } = context.resource;
  const isSecret = (key: string) => traitsAt(inputs, key).secret || context.isSecret(key);
  const shown = (values: object, key: string) => {
    const value = (values as Props)[key];
    if (isSecret(key)) return "[secret]";
    return value === undefined ? "(not shown)" : typeof value === "string" && value ? value : JSON.stringify(value);
  };
  const { domain } = news as { domain?: string };
  return keys.flatMap((key) => {
    const { holdsRecords } = traitsAt(inputs, key);
    const [before, after] = holdsRecords ? [indexRecords?.(olds as Props), indexRecords?.(news as Props)] : [];
    const lines = isObject(before) && isObject(after) ? describeIndexes(domain, before, after) : undefined;
    if (lines && !isSecret(key)) return lines;
    return note(`~ ${key} ${shown(olds, key)} -> ${shown(news, key)}`, { loses: lines?.some(({ loses }) => loses) });
  });
}
