import { DeclaredRecord, isPlaced, setOf } from "../../dns/records/declared-record";
import { objectsOfSet } from "../../dns/records/record-objects";
import { withStoredTtl } from "../../dns/records/rounded-ttls";
import { conflictsOfRecord } from "../../dns/steps/conflicts";
import { zoneWriterFacts } from "../../dns/steps/zones";
import {
  nameInZone,
  OwnedRecordFact,
  RecordAtNameFact,
  RecordInProgram,
  RecordInZoneFact,
  WrittenZoneFact,
} from "../../facts/declared-records";
import { claimParts } from "../../framework/program/claims";
import { Program, PublishedFact } from "../../framework/program/fact";
import { Inputs, ownedSetOf, RecordState } from "./fields";

const inProgram = (inputs: Partial<Inputs>, state?: RecordState): RecordInProgram => ({
  set: setOf(inputs),
  shared: inputs.shared ?? false,
  ttl: withStoredTtl(state?.owned ?? {}, { ...setOf(inputs), ttl: inputs.ttl }).ttl,
  valuesBefore: setOf(state?.declared ?? {}).values,
});

function declaredFacts(inputs: Partial<Inputs>, state: RecordState): PublishedFact[] {
  const { owned } = state;
  const domain = inputs.domain as string;
  const record = inProgram(inputs, state);
  return [
    claimParts(() => objectsOfSet(domain, record.set)),
    RecordAtNameFact.about(nameInZone(domain, record.set.name), record),
    RecordInZoneFact.about(domain, record),
    ...zoneWriterFacts(domain, owned),
  ];
}

function ownedFacts(record: DeclaredRecord, { owned }: RecordState): PublishedFact[] {
  const domain = record.domain as string;
  const set = ownedSetOf(record);
  return [
    OwnedRecordFact.about(nameInZone(domain, set.name), { set, lastWrite: owned.lastWrite }),
    ...zoneWriterFacts(domain, owned),
  ];
}

export const facts = (inputs: Partial<Inputs>, state: RecordState): PublishedFact[] => [
  ...(isPlaced(inputs) ? declaredFacts(inputs, state) : []),
  ...(state.owned.record ? ownedFacts(state.owned.record, state) : []),
];

export const conflicts = (program: Program, inputs: Partial<Inputs>): string[] =>
  isPlaced(inputs) ? conflictsOfRecord(program, inputs.domain as string, inProgram(inputs)) : [];

/** A DnsZone that took this set over in a run that failed may have changed it, which the record's own state does not show. */
export const isHandedBack = (program: Program, inputs: Partial<Inputs>): boolean =>
  program.findReleased(WrittenZoneFact, inputs.domain ?? "").some((zone) => zone.mayHaveChanged(inProgram(inputs)));
