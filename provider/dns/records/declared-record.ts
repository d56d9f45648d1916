// One record set as inputs or state give it: in any spelling, and perhaps known only in part.
import { fullName } from "./names";
import { RecordSet } from "./record-set";
import { declaredMeaning } from "./values";

export interface DeclaredRecord extends Partial<RecordSet> {
  domain?: string;
  shared?: boolean;
}

/** Whether its domain, name and type are all known. */
export const isPlaced = ({ domain, name, type }: DeclaredRecord): boolean => ![domain, name, type].includes(undefined);

/** The set in its canonical spelling. State may hold values that no program could declare. */
export function setOf({ domain = "", name = "", type = "", values = [] }: DeclaredRecord): RecordSet {
  return {
    name: fullName(name, domain),
    type,
    values: [...new Set(values.map((value) => declaredMeaning(type, value, domain)))],
  };
}
