// One line for each difference between two sets of inputs.
import { isObject } from "../api/json";
import type { Context } from "./context";
import { Props, traitsAt } from "./field";
import type { Step } from "./plan";

/** DNS records by set, and then by value, each with its TTL or `true`. A part that is not known yet is the engine's unknown. */
export type RecordIndex = Record<string, Record<string, number | true> | string>;

interface RecordChange {
  set: string;
  removed: string[];
  added: string[];
  /** The old and the new TTL of the values that stay, if it differs. */
  retimed?: [number | true | undefined, number | true | undefined];
}

const valuesIn = (set: RecordIndex[string] | undefined) => (typeof set === "object" ? set : {});

function recordChanges(olds: RecordIndex, news: RecordIndex): RecordChange[] {
  return [...new Set([...Object.keys(olds), ...Object.keys(news)])].flatMap((set) => {
    const [before, after] = [valuesIn(olds[set]), valuesIn(news[set])];
    const lacking = (some: object, others: object) =>
      Object.keys(some).filter((value) => !Object.hasOwn(others, value));
    const moved = Object.keys(before).find((value) => Object.hasOwn(after, value) && before[value] !== after[value]);
    const [removed, added] = [lacking(before, after), lacking(after, before)];
    const retimed: RecordChange["retimed"] = moved === undefined ? undefined : [before[moved], after[moved]];
    return removed.length + added.length > 0 || retimed ? [{ set, removed, added, retimed }] : [];
  });
}

function recordLines({ set, removed, added, retimed }: RecordChange): string[] {
  const ttls = retimed?.map((ttl) => (ttl === true ? "(any)" : ttl));
  const values =
    removed.length === 1 && added.length === 1
      ? [`~ ${set} ${removed[0]} -> ${added[0]}`]
      : [...removed.map((value) => `- ${set} ${value}`), ...added.map((value) => `+ ${set} ${value}`)];
  return [...values, ...(ttls ? [`~ ${set} TTL ${ttls.join(" -> ")}`] : [])];
}

/** A line for each of these inputs, or for each DNS record in them, with the old and the new value. */
export function describeChanges(context: Context, keys: string[], olds: object, news: object): Step<never>[] {
  const { inputs, indexRecords } = context.resource;
  const isSecret = (key: string) => traitsAt(inputs, key).secret || context.isSecret(key);
  const shown = (values: object, key: string) => {
    const value = (values as Props)[key];
    if (isSecret(key)) return "[secret]";
    return value === undefined ? "(not shown)" : typeof value === "string" && value ? value : JSON.stringify(value);
  };
  const { domain } = news as Props;
  const lines = keys.flatMap((key) => {
    const byRecord = traitsAt(inputs, key).holdsRecords && !isSecret(key);
    const [before, after] = byRecord ? [indexRecords?.(olds as Props), indexRecords?.(news as Props)] : [];
    if (!isObject(before) || !isObject(after)) return `~ ${key} ${shown(olds, key)} -> ${shown(news, key)}`;
    const prefix = typeof domain === "string" ? `${domain}: ` : "";
    return recordChanges(before, after).flatMap((change) => recordLines(change).map((line) => prefix + line));
  });
  return lines.map((says) => ({ says }));
}
