// Pulumi calls check and diff for one resource at a time. So a plan may go on after them, until the create or update.
import { messageOf, MijnHostError } from "../../api/errors";
import { Wanted } from "../resource/inputs";
import { confirmAccount } from "./account";
import { Operation, perform } from "./operation";
import { announce, preview } from "./preview";

async function printPlan(operation: Operation, wanted: Wanted): Promise<void> {
  if (wanted.before.id) await confirmAccount(operation, operation.state.account);
  const { lines, refusals } = await preview(operation, wanted);
  operation.refuse(refusals);
  announce(operation, wanted, lines);
}

/** Starts the plan, if nothing need wait for it yet. A replacement must wait, as its delete may come first. */
export function defer(operation: Operation, wanted: Wanted): boolean {
  const { call, resource, run, name } = operation;
  if (!call.canDefer || !resource.plansAlone || operation.isReplacement) return false;
  // As a call of its own, it stays under way after the check or diff has ended.
  const failure = perform(run, call, () => printPlan(operation, wanted)).then(
    () => undefined,
    (error: unknown) => operation.hide(messageOf(error)),
  );
  run.deferred.set(name, failure);
  return true;
}

/** Throws what check or diff would have. That would also have stopped the run, so a real change waits for every plan. */
export async function awaitDeferred({ run, name }: Operation, isPreview: boolean): Promise<void> {
  const failure = await run.deferred.get(name);
  if (failure !== undefined) throw new MijnHostError(failure);
  for (const [other, plan] of isPreview ? [] : [...run.deferred])
    if ((await plan) !== undefined)
      throw new MijnHostError(`Nothing was changed, because the ${other} has an error. Mend that, and run again.`);
}
