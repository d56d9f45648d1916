// Pulumi calls check and diff for one resource at a time, so 300 zones would be read one after another. Where the adapter
// allows it, a plan therefore goes on after that call, until the resource's create or update.
//
// An error in check or diff would have stopped the run before the next resource. To keep that, no provider of the run
// begins a create, update or delete while a deferred plan is open or refused.
import { messageOf, MijnHostError } from "../../shared/errors";
import { Wanted } from "../resource/inputs";
import { confirmAccount } from "./account";
import { RefusedPlan } from "./deferred-plans";
import { Operation } from "./operation";
import { announce, preview } from "./preview";
import { Run } from "./run";

async function printPlan(operation: Operation, wanted: Wanted): Promise<void> {
  if (wanted.before.id) await confirmAccount(operation, operation.state.account);
  const { lines, refusals } = await preview(operation, wanted);
  operation.refuse(refusals);
  announce(operation, wanted, lines);
}

function refusedPlan({ name, log, call }: Operation, error: unknown): RefusedPlan {
  const reason = messageOf(error);
  let printed: Promise<void> | undefined;
  const print = async () => {
    log.warn(reason);
    await call.log.flush?.();
  };
  return { resourceName: name, reason, print: () => (printed ??= print()) };
}

/** The asking process will now fail the run, perhaps before the refused resource gets its turn. So the reason is printed here. */
async function isAnyPlanRefused(run: Run): Promise<boolean> {
  const refused = await run.deferred.anyRefusal();
  await refused?.print();
  return refused !== undefined;
}

/** Starts the plan, unless it must be made at once: a replacement's delete may come before its create. */
export async function defer(operation: Operation, wanted: Wanted): Promise<boolean> {
  const { call, resource, run, name, memory } = operation;
  if (!call.canDefer || !resource.plansAlone || memory.replaced) return false;
  const canBeAsked = (await run.peers?.plans.listen(() => isAnyPlanRefused(run))) ?? true;
  if (!canBeAsked) return false;
  const outcome = operation
    .carryOut(() => printPlan(operation, wanted))
    .then(
      () => undefined,
      (error: unknown) => refusedPlan(operation, error),
    );
  run.deferred.add(name, outcome);
  return true;
}

/** Throws what the resource's check or diff would have. */
export async function awaitOwnPlan({ run, name }: Operation): Promise<void> {
  const refused = await run.deferred.refusalOf(name);
  if (refused) throw new MijnHostError(refused.reason);
}

/** It goes before every create, update and delete, also those of a provider that defers nothing itself. */
export async function awaitAllPlans(operation: Operation): Promise<void> {
  const { run } = operation;
  await awaitOwnPlan(operation);
  const refused = await run.deferred.anyRefusal();
  if (refused)
    throw new MijnHostError(
      `This resource was left as it is, because the ${refused.resourceName} has an error. ${refused.reason}`,
    );
  if ((await run.peers?.plans.ask({}))?.includes(true))
    throw new MijnHostError(
      "This resource was left as it is, because a resource of another provider has an error, which is printed under that resource. Mend that, and run again.",
    );
}
