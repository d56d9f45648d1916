// DNS records as objects that a resource can hold, and so keep from the delete of another.
import { printableLine } from "../../framework/format/printable";
import { SIGNATURE_KEY } from "../../framework/format/wire";
import { remoteObject, RemoteObject } from "../../framework/program/remote-object";
import { RecordIndex } from "../../framework/resource/field";
import { relativeName } from "./names";
import { RecordSet, SetName } from "./record-set";

/** The engine cannot read back a path whose key ends in a backslash, and takes one key for the mark of a secret. */
export const asIndexKey = (text: string): string =>
  printableLine(text) + (text.endsWith("\\") || text === SIGNATURE_KEY ? " " : "");

export const setLabel = (domain: string, { name, type }: SetName): string => `${relativeName(name, domain)} ${type}`;

/** Its id is spelt as in a `RecordIndex`, since that is all that a review knows of a zone's records. */
const labelledValue = (domain: string, label: string, value: string) =>
  remoteObject("dns-value", [domain, asIndexKey(label), asIndexKey(value)], `${label} ${value} in ${domain}`);

export const valueObject = (domain: string, set: SetName, value: string): RemoteObject =>
  labelledValue(domain, setLabel(domain, set), value);

/** The type `*` stands for all sets of that name. */
export const setObject = (domain: string, set: SetName): RemoteObject =>
  remoteObject("dns-set", [domain, set.name, set.type], `${setLabel(domain, set)} in ${domain}`);

/** What a resource holds by declaring this set. */
export const objectsOfSet = (domain: string, set: RecordSet): RemoteObject[] => [
  ...set.values.map((value) => valueObject(domain, set, value)),
  setObject(domain, set),
  setObject(domain, { ...set, type: "*" }),
];

/** Stands for all values in a resource's `RecordIndex`, so that taking over a large zone prints one line. */
export const declaredRecords = (domain: string): RemoteObject =>
  remoteObject("declared-records", [domain], "the declared records that exist already");

export const objectsInIndex = (domain: string, index: RecordIndex): RemoteObject[] =>
  Object.entries(index).flatMap(([label, values]) =>
    typeof values === "object" ? Object.keys(values).map((value) => labelledValue(domain, label, value)) : [],
  );
