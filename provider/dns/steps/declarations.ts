// What the program's other DnsRecords and its DnsZone declare, as far as this run has met them.
import { nameInZone, RecordAtNameFact, ZoneFact, ZoneInProgram } from "../../facts/declared-records";
import { Program } from "../../framework/program/fact";
import { Context } from "../../framework/resource/context";
import { SetName } from "../records/record-set";
import { hasValidationName } from "../records/validation-rows";
import { without } from "../zone/edits";
import { Zone } from "../zone/zone";

const recordsOf = (program: Program, domain: string, { name, type }: SetName) =>
  program.findAll(RecordAtNameFact, nameInZone(domain, name)).filter(({ set }) => set.type === type);

/** The values of a set that the program's other DnsRecords declare. */
export const recordValuesAt = ({ program }: Context, domain: string, name: SetName): string[] =>
  recordsOf(program, domain, name).flatMap(({ set }) => set.values);

/** Also those of its DnsZone. */
export const declaredValues = (context: Context, domain: string, set: SetName): string[] => [
  ...recordValuesAt(context, domain, set),
  ...(context.program.find(ZoneFact, domain)?.contents()?.valuesOf(set) ?? []),
];

/** The values of a set once the DnsZone is done. It removes all others, unless they are of a kind that it spares. */
function afterZoneUpdate(declared: ZoneInProgram, set: SetName, values: string[]): string[] {
  const contents = declared.contents();
  const sparesOthers = declared.keepsUndeclared || contents?.mayIgnore(set) || hasValidationName(set);
  const dropped = sparesOthers ? (declared.contentsBefore?.()?.valuesOf(set) ?? []) : values;
  return [...without(values, dropped), ...(contents?.valuesOf(set) ?? [])];
}

/** The values of a set once the resources that this run has met so far are done. Those that are not known yet are left out. */
export function valuesAfterRun({ program }: Context, zone: Zone, name: SetName): string[] {
  const declared = program.find(ZoneFact, zone.domain);
  let values = declared?.changes ? afterZoneUpdate(declared, name, zone.valuesOf(name)) : zone.valuesOf(name);
  for (const { set, shared, valuesBefore, changes } of recordsOf(program, zone.domain, name))
    if (changes) values = [...without(values, shared ? valuesBefore : values), ...set.values];
  return [...new Set(values)];
}
