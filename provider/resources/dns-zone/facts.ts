import { objectsOfSet } from "../../dns/records/record-objects";
import { conflictsOfZone } from "../../dns/steps/conflicts";
import { zoneWriterFacts } from "../../dns/steps/zones";
import { ZoneFact, ZoneInProgram } from "../../facts/declared-records";
import { claim, claimParts } from "../../framework/program/claims";
import { Program, PublishedFact } from "../../framework/program/fact";
import { RemoteObject, remoteObject } from "../../framework/program/remote-object";
import { readableDeclaration } from "./declaration";
import { Inputs, ZoneState } from "./fields";

export const zoneObject = (domain: string): RemoteObject => remoteObject("zone", [domain], `the zone ${domain}`);

const inProgram = (inputs: Partial<Inputs>): ZoneInProgram => ({
  contents: () => readableDeclaration(inputs),
  keepsUndeclared: inputs.undeclaredRecords === "keep",
});

export function facts(inputs: Partial<Inputs>, { declared, owned }: ZoneState): PublishedFact[] {
  const { domain } = inputs;
  if (domain === undefined) return [];
  return [
    claim(zoneObject(domain)),
    claimParts(() => readableDeclaration(inputs)?.sets.flatMap((set) => objectsOfSet(domain, set)) ?? []),
    ZoneFact.about(domain, { ...inProgram(inputs), contentsBefore: () => readableDeclaration(declared) }),
    ...zoneWriterFacts(domain, owned),
  ];
}

export const conflicts = (program: Program, inputs: Partial<Inputs>): string[] =>
  inputs.domain === undefined ? [] : conflictsOfZone(program, inputs.domain, inProgram(inputs));
