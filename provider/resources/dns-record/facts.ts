import { DeclaredRecord, isPlaced, setOf } from "../../dns/records/declared-record";
import { objectsOfSet } from "../../dns/records/record-objects";
import { conflictsOfRecord } from "../../dns/steps/conflicts";
import { zoneWriterFacts } from "../../dns/steps/zones";
import {
  nameInZone,
  OwnedRecordFact,
  RecordAtNameFact,
  RecordInProgram,
  RecordInZoneFact,
} from "../../facts/declared-records";
import { claimParts } from "../../framework/program/claims";
import { Program, PublishedFact } from "../../framework/program/fact";
import { Inputs, ownedSetOf, RecordState } from "./fields";

const inProgram = (inputs: Partial<Inputs>, before: DeclaredRecord = {}): RecordInProgram => ({
  set: setOf(inputs),
  shared: inputs.shared ?? false,
  valuesBefore: setOf(before).values,
});

function declaredFacts(inputs: Partial<Inputs>, { declared, owned }: RecordState): PublishedFact[] {
  const domain = inputs.domain as string;
  const record = inProgram(inputs, declared);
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
