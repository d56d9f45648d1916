// A plan that is only printed. Check makes it for a create, and diff for an update.
import { messageOf } from "../../shared/errors";
import { Line } from "../format/lines";
import { ClaimFact, factValues } from "../program/claims";
import { RemoteObject } from "../program/remote-object";
import { answerPeers, isHeldElsewhere, takeoverLines } from "../program/takeovers";
import { Props, sameValue, traitsAt } from "../resource/field";
import { Wanted } from "../resource/inputs";
import { deleteEffectsOf, factsOf } from "../resource/lifecycle";
import { State } from "../resource/state";
import { isRefused, missingForNow, refuse, Step, warning } from "../resource/steps";
import { linesOf, settle } from "./apply";
import { ANY_READ, Operation } from "./operation";
import { publicObjects } from "./public-effects";
import { saveState } from "./saved-state";

/** Publishes the resource's facts, unless it conflicts with another of the program. Then it gives the reason to refuse it. */
export async function declare(operation: Operation, inputs: Props, op: "change" | "same"): Promise<string[]> {
  const { program, resource, state } = operation;
  const claimedTwice = ({ object }: { object: RemoteObject }) =>
    program
      .findAll(ClaimFact, object.key)
      .map(
        ({ resourceName }) =>
          `The ${resourceName} already declares ${object.name}, and the two would undo each other. Merge them, or remove one.`,
      );
  const conflicts = [
    ...factValues(ClaimFact, factsOf(resource, inputs, state)).flatMap(claimedTwice),
    ...(resource.conflicts?.(program, inputs) ?? []),
  ];
  if (conflicts.length === 0) operation.publish(inputs, op);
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
    const replaced = replaces && before.id ? deleteEffectsOf(resource, before, isSecret) : [];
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

/** An error of a preview stops the whole run, so a renewal that is stuck only warns here. */
async function stepsToShow(operation: Operation, wanted: Wanted): Promise<Step<Props, Props>[]> {
  const { previewing } = operation.run;
  previewing.add(operation);
  const steps = await settle(operation, () => operation.planner(wanted)(ANY_READ))
    .catch((error: unknown) => {
      if (!operation.onFailedRenewal(wanted, error)) throw error;
      return [refuse(messageOf(error))];
    })
    .finally(() => previewing.delete(operation));
  const renewal = steps.some(isRefused) && operation.onFailedRenewal(wanted);
  if (!renewal) return steps;
  const milder = (reason: string) =>
    warning(renewal.warning ? `${reason} ${renewal.warning}` : `This update will fail. ${reason}`);
  return steps.map((step) => (isRefused(step) ? refuse(step.reason, step.atPreview ?? milder(step.reason)) : step));
}

/** A plan knows only the resources of its own provider, and another provider's may bring what it misses. */
async function unlessHeldElsewhere({ run }: Operation, steps: Step<Props, Props>[]): Promise<Step<Props, Props>[]> {
  const refusal = steps.filter(isRefused).find(({ missing }) => missing);
  if (!refusal?.missing || !(await isHeldElsewhere(run, refusal.missing))) return steps;
  return steps.map((step) => (step === refusal ? missingForNow(refusal.reason) : step));
}

/** `hasWork` tells whether an update would send, wait for, fail on or save anything. */
export async function preview(operation: Operation, wanted: Wanted) {
  const steps = await unlessHeldElsewhere(operation, await stepsToShow(operation, wanted));
  const { before } = wanted;
  const had = new Set(publicObjects(operation, before).map(({ key }) => key));
  const gained = [
    ...publicObjects(operation, operation.state).filter(({ key }) => !had.has(key)),
    ...steps.flatMap((step) => (step.kind === "note" && step.takesOver) || []),
  ];
  const adopts = steps.some((step) => step.kind === "own" && step.adopts);
  const outputs = ({ observed }: State) => saveState(operation.resource, { ...before, observed });
  return {
    lines: [...linesOf(steps), ...(await takeoverLines(operation, gained, adopts))],
    refusals: steps.flatMap((step) => (isRefused(step) && !step.atPreview ? step.reason : [])),
    hasWork: () =>
      steps.some((step) => (step.kind === "own" ? step.says : step.kind !== "note" && step.kind !== "later")) ||
      !sameValue(outputs(before), outputs(operation.state)),
  };
}
