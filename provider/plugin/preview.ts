// What the engine shows in a preview: the outputs that stay known, and the properties that change.
import { PropertyDiff } from "@pulumi/pulumi/proto/provider_pb";
import { Difference } from "../framework/engine/compare";
import { RECORDS_INPUT, UNKNOWN } from "../framework/format/wire";
import { inputKeys, only, Props, RecordIndex, sameValue, traitsAt } from "../framework/resource/field";
import { Resource } from "../framework/resource/lifecycle";
import { Decoded } from "./values";

/** The outputs to show for a create or update that is not carried out. What it cannot change stays known. */
export function previewOutputs(
  resource: Resource,
  news: Props,
  before?: { outputs: Props; difference: Difference },
): Props {
  const mayChange = (key: string) => {
    if (!before) return true;
    const { changed, worthPlanning, unfinished } = before.difference;
    const { changesWith = [] } = traitsAt(resource.outputs, key);
    return unfinished || changesWith.some((input) => worthPlanning || changed.includes(input));
  };
  const unknowns = Object.keys(resource.outputs.shape)
    .filter(mayChange)
    .map((key) => [key, UNKNOWN]);
  return { ...before?.outputs, ...(Object.fromEntries(unknowns) as Props), ...only(news, inputKeys(resource)) };
}

type PathDiff = [path: string, diff: PropertyDiff];

const kindOf = (old: unknown, now: unknown) => (old === undefined ? "ADD" : now === undefined ? "DELETE" : "UPDATE");

/** The paths at which two nested objects differ. */
function differing(path: string, old: unknown, now: unknown): PathDiff[] {
  if (typeof old !== "object" || typeof now !== "object" || !old || !now)
    return sameValue(old, now)
      ? []
      : [[path, new PropertyDiff().setKind(PropertyDiff.Kind[kindOf(old, now)]).setInputdiff(true)]];
  const [olds, news] = [new Map(Object.entries(old)), new Map(Object.entries(now))];
  return [...new Set([...olds.keys(), ...news.keys()])].flatMap((key) =>
    differing(`${path}["${key.replaceAll('"', '\\"')}"]`, olds.get(key), news.get(key)),
  );
}

export function detailedDiff(
  resource: Resource,
  { changed, replaces }: Difference,
  { values: olds, secrets }: Decoded,
  news: Props,
): PathDiff[] {
  const holdsRecords = (key: string) => traitsAt(resource.inputs, key).holdsRecords;
  // The engine prints these paths, which hold the old values.
  const byRecord = secrets.some(holdsRecords) ? [] : changed.filter(holdsRecords);
  const index = news[RECORDS_INPUT] as RecordIndex | string | undefined;
  const records =
    byRecord.length > 0 && typeof index === "object"
      ? differing(RECORDS_INPUT, resource.records?.index(olds), index)
      : [];
  const others = changed.filter((key) => records.length === 0 || !byRecord.includes(key));
  return [
    ...records,
    ...others.map((key): PathDiff => {
      const kind = kindOf(olds[key], news[key]);
      return [
        key,
        new PropertyDiff().setKind(PropertyDiff.Kind[replaces.includes(key) ? (`${kind}_REPLACE` as const) : kind]),
      ];
    }),
  ];
}
