import { objectsOfSet } from "../../dns/records/record-objects";
import { conflictsOfZone } from "../../dns/steps/conflicts";
import { zoneWriterFacts } from "../../dns/steps/zones";
import { WrittenZoneFact, ZoneFact } from "../../facts/declared-records";
import { claim, claimParts } from "../../framework/program/claims";
import { Program, PublishedFact } from "../../framework/program/fact";
import { readableDeclaration, zoneInProgram, zoneObject } from "./declaration";
import { Inputs, ZoneState } from "./fields";
import { mayHaveChanged } from "./handing-back";

export function facts(inputs: Partial<Inputs>, state: ZoneState): PublishedFact[] {
  const { id, declared, owned } = state;
  const { domain } = inputs;
  const written = WrittenZoneFact.about(id, { mayHaveChanged: (record) => mayHaveChanged(state, record) });
  if (domain === undefined) return [written];
  return [
    claim(zoneObject(domain)),
    claimParts(() => readableDeclaration(inputs)?.sets.flatMap((set) => objectsOfSet(domain, set)) ?? []),
    ZoneFact.about(domain, { ...zoneInProgram(inputs), contentsBefore: () => readableDeclaration(declared) }),
    ...zoneWriterFacts(domain, owned),
  ];
}

export const conflicts = (program: Program, inputs: Partial<Inputs>): string[] =>
  inputs.domain === undefined ? [] : conflictsOfZone(program, inputs.domain, zoneInProgram(inputs));
