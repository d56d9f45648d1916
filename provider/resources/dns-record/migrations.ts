import { DeclaredRecord, setOf } from "../../dns/records/declared-record";
import { setKey } from "../../dns/records/record-set";
import { valueMeaning } from "../../dns/records/values";
import { Migrations } from "../../framework/resource/migrations";

/**
 * Version 1 sent a pasted value without cleaning it, and versions 2 and 3 kept it in state. The zone may hold either
 * spelling, so both are ours.
 */
function withBothSpellings(record: DeclaredRecord): DeclaredRecord {
  const { domain = "", type = "", values = [] } = record;
  const asWritten = values.map((value) => valueMeaning(type, value, domain));
  return { ...record, values: [...new Set([...setOf(record).values, ...asWritten])] };
}

export const migrations: Migrations = {
  // An unfinished create may have written nothing, so other people's values in its set still need consent.
  1: ({ outputs: { domain, name, type, values, shared }, owned, unfinished }) => ({
    owned: { ...owned, record: { domain, name, type, values }, wholeSet: !shared && !unfinished },
  }),
  3({ owned }) {
    const record = owned.record as DeclaredRecord | undefined;
    if (!record) return {};
    const rounded = owned.rounded && { [setKey(setOf(record))]: owned.rounded };
    return { owned: { ...owned, record: withBothSpellings(record), rounded } };
  },
};
