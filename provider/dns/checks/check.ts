import { RecordSet, SetName } from "../records/record-set";
import { ZoneNames } from "./zone-names";

/** An error is something that receivers or resolvers reject. A warning is something that may be meant. */
export type Severity = "error" | "warning";

export interface Problem {
  /** The canonical value at fault. Absent when it is the set as a whole. */
  value?: string;
  /** Omitted: an error. */
  severity?: Severity;
  /** What is wrong and how to fix it, to follow the set's name. */
  message: string;
  /** A set in another zone. If DNS shows it, there is no problem. */
  needs?: SetName;
}

export interface Check {
  name: string;
  /** The types that it looks at. Omitted: all. */
  types?: string[];
  /** It concludes from the absence of records, so it needs the whole zone. */
  needsWhole?: boolean;
  find(set: RecordSet, zone: ZoneNames): Problem[];
}

/** Makes a check's `find` of a function that judges one value. A plain message is an error. */
export const eachValue =
  (judge: (value: string, set: RecordSet, zone: ZoneNames) => (string | Problem)[]): Check["find"] =>
  (set, zone) =>
    set.values.flatMap((value) =>
      judge(value, set, zone).map((found) => ({ value, ...(typeof found === "string" ? { message: found } : found) })),
    );

export const warning = (message: string): Problem => ({ severity: "warning", message });
