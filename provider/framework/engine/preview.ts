// A plan that is only printed. Check makes it for a create, and diff for an update.
import { messageOf } from "../../api/errors";
import { Line } from "../format/lines";
import { answerPeers, objectsHeld, takeoverLines } from "../program/takeovers";
import { Props, sameValue, traitsAt } from "../resource/field";
import { Wanted } from "../resource/inputs";
import { holdingsOf } from "../resource/lifecycle";
import { saveState, State } from "../resource/state";
import { isRefused, refuse, Step, warning } from "../resource/steps";
import { linesOf, settle } from "./apply";
import { Operation } from "./operation";

/** Notes that the program declares this resource. It gives the reason to refuse that, if another one has the same object. */
export async function declare(operation: Operation, inputs: Props, step: "change" | "same"): Promise<string[]> {
  const { claims, name, resource, state } = operation;
  const sharing = (key: string) =>
    claims
      .holders(key, name)
      .filter((holder) => holder.step !== "get")
      .map(
        (holder) =>
          `The ${holder.name} already declares ${key}, and the two would undo each other. Merge them, or remove one.`,
      );
  const conflicts = [
    ...(resource.claims?.(inputs, state.owned) ?? []).flatMap(sharing),
    ...(resource.conflicts?.(operation, inputs) ?? []),
  ];
  if (conflicts.length === 0) operation.claim(inputs, step);
  await answerPeers(operation.run);
  return conflicts.slice(0, 1);
}

/** What the inputs that are not known yet may turn out to do, beyond what the plan has said. */
function describeUnknowns(operation: Operation, { partlyKnown, before }: Wanted, said: Line[]): Line[] {
  const { resource, isSecret } = operation;
  return Object.keys(partlyKnown).flatMap((key): Line[] => {
    const { replaces, mayLose, mayCharge } = traitsAt(resource.inputs, key);
    const unknown = (rest: string, line: Line) => ({
      says: `${key} is not known yet. ${rest}`,
      unknown: true,
      ...line,
    });
    const replaced = replaces && before.id ? holdingsOf(resource, before, isSecret) : [];
    return [
      ...replaced.map(({ says, loses }) => unknown(`If it differs, the resource is replaced: ${says}`, { loses })),
      ...(mayLose && (before.id || said.some(({ takeover }) => takeover)) ? [unknown(mayLose, { loses: true })] : []),
      ...(mayCharge && !said.some(({ cost }) => cost)
        ? [unknown("It may cause an order.", { cost: { per: mayCharge } })]
        : []),
    ];
  });
}

/** What to say of a resource, whether or not it was planned. */
export function announce(operation: Operation, wanted: Wanted, planned: Line[]): void {
  const warnings = (operation.resource.warnings?.(wanted.inputs, operation.state) ?? []).map(warning);
  operation.say([...planned, ...describeUnknowns(operation, wanted, planned), ...warnings]);
}

/** An error of a preview stops the whole run, so upkeep that is stuck only warns here. */
async function stepsToShow(operation: Operation, wanted: Wanted): Promise<Step<Props, Props>[]> {
  const steps = await settle(operation, operation.planner(wanted)).catch((error: unknown) => {
    if (!operation.onFailedUpkeep(wanted, error)) throw error;
    return [refuse(messageOf(error))];
  });
  const upkeep = steps.some(isRefused) && operation.onFailedUpkeep(wanted);
  if (!upkeep) return steps;
  const milder = (reason: string) =>
    warning(upkeep.warning ? `${reason} ${upkeep.warning}` : `This update will fail. ${reason}`);
  return steps.map((step) => (isRefused(step) ? refuse(step.reason, step.atPreview ?? milder(step.reason)) : step));
}

/** `hasWork` tells whether an update would send, wait for, fail on or save anything. */
export async function preview(operation: Operation, wanted: Wanted) {
  const steps = await stepsToShow(operation, wanted);
  const { before } = wanted;
  const had = new Set(objectsHeld(operation, before));
  const gained = objectsHeld(operation, operation.state).filter((object) => !had.has(object));
  if (steps.some((step) => step.kind === "note" && step.takesOverRecords))
    gained.push("the declared records that exist already");
  const outputs = ({ observed }: State) => saveState(operation.resource, { ...before, observed });
  return {
    lines: [...linesOf(steps), ...(await takeoverLines(operation, gained))],
    refusals: steps.flatMap((step) => (isRefused(step) && !step.atPreview ? step.reason : [])),
    hasWork: () =>
      steps.some((step) => (step.kind === "own" ? step.says : step.kind !== "note" && step.kind !== "later")) ||
      !sameValue(outputs(before), outputs(operation.state)),
  };
}
