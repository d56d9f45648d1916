import { fullName } from "../../dns/records/names";
import { rowKey } from "../../dns/records/validation-rows";
import { valueMeaning } from "../../dns/records/values";
import { without } from "../../dns/zone/edits";
import { Migrations } from "../../framework/resource/migrations";
import { DeclaredZone, readableDeclaration } from "./declaration";

/** Version 1 sent a value as it was written, so the zone may hold it without the cleaning that its declaration now gets. */
function uncleanedRows(declared: DeclaredZone): string[] {
  const { domain = "", records = [] } = declared;
  return records.flatMap(({ name, type, values }) => {
    const set = { name: fullName(name, domain), type };
    const asWritten = values.map((value) => valueMeaning(type, value, domain));
    return without(asWritten, readableDeclaration(declared)?.valuesOf(set) ?? []).map((value) => rowKey(set, value));
  });
}

interface Version3 {
  zone?: boolean;
  sent?: string[];
  rounded?: Record<string, [asked: number, stored: number]>;
}

export const migrations: Migrations = {
  1: ({ outputs: { currentRecords, outsideChanges }, owned, unfinished }) => ({
    owned: { ...owned, zone: !unfinished || (currentRecords as unknown[]).length > 0 },
    // A refresh noted drift in this output, and an update must still mend it.
    unfinished: unfinished || outsideChanges !== undefined || undefined,
  }),
  3({ declared, owned }) {
    const { zone, sent = [], rounded = {} } = owned as Version3;
    const ttls = Object.entries(rounded).map(([set, [asked, stored]]) => [set, { asked, stored }] as const);
    return {
      owned: { ...owned, sent: [...sent, ...(zone ? uncleanedRows(declared) : [])], rounded: Object.fromEntries(ttls) },
    };
  },
};
