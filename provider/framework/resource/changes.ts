// One line for each difference between two sets of inputs.
import { Context } from "./context";
import { Props, traitsAt } from "./field";
import { note, Note } from "./steps";

/** A line for each of these inputs, or for each record in them, with the old and the new value. */
export function describeChanges(context: Context, keys: string[], olds: object, news: object): Note[] {
  const { inputs, records } = context.resource;
  const isSecret = (key: string) => traitsAt(inputs, key).secret || context.isSecret(key);
  const shown = (values: object, key: string) => {
    const value = (values as Props)[key];
    if (isSecret(key)) return "[secret]";
    return value === undefined ? "(not shown)" : typeof value === "string" && value ? value : JSON.stringify(value);
  };
  return keys.flatMap((key) => {
    const { holdsRecords } = traitsAt(inputs, key);
    const lines = holdsRecords ? records?.describeChanges(olds as Props, news as Props) : undefined;
    if (lines && !isSecret(key)) return lines.map((line): Note => ({ ...line, kind: "note" }));
    return note(`~ ${key} ${shown(olds, key)} -> ${shown(news, key)}`, { loses: lines?.some(({ loses }) => loses) });
  });
}
