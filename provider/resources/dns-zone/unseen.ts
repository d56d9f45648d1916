// A DnsZone whose domain switches to mijn.host's nameservers in this run. The API shows its zone only after the switch.
import { RecordSet, SetName } from "../../dns/records/record-set";
import { describeArrival } from "../../dns/steps/bringing-along";
import { recordValuesAt } from "../../dns/steps/declarations";
import { needsAdopt } from "../../dns/steps/zones";
import { DomainFact } from "../../facts/domain";
import { Program } from "../../framework/program/fact";
import { note, Step } from "../../framework/resource/steps";
import { declarationOf } from "./declaration";
import { Inputs, ZoneContext, ZoneState } from "./fields";

/** After this long, a switch no longer excuses a change that needs a token. */
const SWITCH_MS = 86_400_000;

/** Whether the domain has switched, in this run or one that failed, and the zone has not been written since. */
export function awaitsRecords(program: Program, domain: string | undefined, { owned }: ZoneState): boolean {
  const { switchedAt = 0 } = program.find(DomainFact, domain ?? "") ?? {};
  return switchedAt > Math.max(owned.filledAt ?? 0, Date.now() - SWITCH_MS);
}

/** `open` are the sets whose values are not known yet. */
export async function planUnseenZone(
  context: ZoneContext,
  inputs: Partial<Inputs>,
  open: RecordSet[],
): Promise<Step[]> {
  const domain = inputs.domain as string;
  if (!inputs.adopt) return [needsAdopt(domain)];
  const { sets, mayIgnore } = declarationOf(inputs);
  const keeps = inputs.undeclaredRecords === "keep";
  const mayBeElsewhere = (set: SetName) => mayIgnore(set) || recordValuesAt(context, domain, set).length > 0;
  return [
    note(
      `Removes what the unseen zone holds ${keeps ? "in the way of" : "besides"} the declared records, and saves that in removedRecords.`,
    ),
    ...(await describeArrival(context, domain, {
      sets: [...sets, ...open.map((set) => ({ ...set, values: [] }))],
      source: "this DnsZone",
      remedy: `Declare it. \`mijnhost zone scan ${domain}\` prints the records.`,
      mayBeElsewhere,
    })),
  ];
}
