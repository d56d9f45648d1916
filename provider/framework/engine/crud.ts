// Create, read, update and delete on plain values, as both adapters call them.
import * as z from "zod";
import { isFailure, messageOf, MijnHostError } from "../../shared/errors";
import { stateTag } from "../format/saved-delete";
import { DELETE_OUTPUT } from "../format/wire";
import { answerPeers, divideEffects, takeoverLines } from "../program/takeovers";
import { describeChanges } from "../resource/changes";
import { inputKeys, only, Props, sameValue, traitsAt } from "../resource/field";
import { unmetInputs, wantedOf } from "../resource/inputs";
import { newState, outputsOf, patched } from "../resource/state";
import { warning } from "../resource/steps";
import { confirmAccount, requireSameAccount } from "./account";
import { apply } from "./apply";
import { validate } from "./check";
import { awaitAllPlans } from "./deferred";
import { stateToUpdate } from "./diff";
import { refreshedInputs } from "./display";
import { Operation } from "./operation";
import { publicObjects, savedDelete } from "./public-effects";
import { hasState, Saved, saveState } from "./saved-state";

const [TIDYING_MS, LEAST_TIDYING_MS] = [300_000, 10_000];

// A refresh under --preview-only saves nothing, so a plain `up` after it would not see what it found.
const GONE =
  "It is no longer in the account. To make it anew, run `pulumi up --refresh`. Otherwise remove the resource.";
const DRIFTED = "To undo that, run `pulumi up --refresh`. To keep it, declare it in the program.";

export interface Result {
  id: string;
  outputs: Props;
}

/** The resource exists, but is unfinished. The adapters save `result` as its state. */
export class Unfinished extends MijnHostError {
  constructor(
    message: string,
    readonly result: Result,
  ) {
    super(message);
  }
}

const resultOf = (operation: Operation, state: Saved, isSecret = operation.isSecret): Result => ({
  id: state.id,
  outputs: {
    ...saveState(operation.resource, state),
    [DELETE_OUTPUT]: JSON.stringify(savedDelete(operation, state, isSecret)),
  },
});

/** The failure may be a time-out, so this has time of its own. */
async function tidyUp(operation: Operation): Promise<void> {
  const { resource, run } = operation;
  if (!resource.planAfterFailure) return;
  operation.deadline = Date.now() + Math.max(run.rules.pace.scaled(TIDYING_MS), LEAST_TIDYING_MS);
  await apply(operation, async ({ freshness }) => ({
    steps: (await resource.planAfterFailure?.(operation.context(freshness))) ?? [],
  })).catch((error: unknown) => operation.say([warning(`The next run finishes tidying up. ${messageOf(error)}`)]));
}

async function converge(operation: Operation, before: Saved, news: Props): Promise<Result> {
  const { resource, call } = operation;
  // Check has refused any input that there is not, and has added some for display.
  const { inputs, faults } = validate(resource, only(news, inputKeys(resource)));
  operation.redaction.learn(inputs);
  operation.refuse(faults);
  await awaitAllPlans(operation);
  const wanted = wantedOf(resource, inputs, before);
  // An omitted input keeps its last known value as an output. For the others, only new reads count.
  const unmanaged = Object.keys(wanted.olds).filter(
    (key) => !(key in inputs || traitsAt(resource.inputs, key).omissionCounts),
  );
  operation.state = { ...before, observed: only(wanted.olds, unmanaged) };
  operation.publish(inputs, "change");
  const { account, proven } = await confirmAccount(operation, before.account);
  try {
    await apply(operation, operation.planner(wanted)).catch(async (error: unknown) => {
      if (isFailure(error)) await tidyUp(operation);
      const goingOn = operation.onFailedRenewal(wanted, error)?.warning;
      if (!goingOn) throw error;
      operation.say([warning(`${messageOf(error)} ${goingOn}`)]);
    });
  } catch (error) {
    const { state } = operation;
    const id = state.id || (state.unfinished && resource.newId(inputs, state.owned));
    if (!id || (!state.unfinished && sameValue(state.owned, before.owned))) throw error;
    const declared = state.id ? state.declared : inputs;
    const saved = { ...state, id, declared, account: proven ? account : state.account, unfinished: true };
    throw new Unfinished(messageOf(error), resultOf(operation, saved));
  }
  const { state } = operation;
  const id = state.id || (resource.newId(inputs, state.owned) as string);
  const isStillSecret = (...keys: string[]) => keys.some((key) => call.secretInputs?.includes(key));
  operation.state = { ...state, id, declared: inputs, account, unfinished: undefined };
  operation.publish(inputs, "same");
  return resultOf(operation, operation.state, isStillSecret);
}

export const create = (operation: Operation, news: Props): Promise<Result> => converge(operation, newState(), news);

export async function update(operation: Operation, id: string, outputs: Props, news: Props): Promise<Result> {
  return converge(operation, stateToUpdate(operation, id, outputs), news);
}

const isGone = (reading: { gone?: boolean } | undefined) => !reading || reading.gone;

/** Undefined when the object is proven gone. */
async function refresh(operation: Operation, state: Saved, isLookUp: boolean): Promise<Saved | undefined> {
  operation.state = state;
  const [confirmed, reading] = await Promise.allSettled([
    confirmAccount(operation, state.account),
    operation.resource.read(operation.context(), isLookUp),
  ]);
  if (confirmed.status === "rejected") throw confirmed.reason;
  if (reading.status === "rejected") throw reading.reason;
  const { account, proven } = confirmed.value;
  if (isGone(reading.value) && !proven) await requireSameAccount(operation);
  if (!reading.value) return undefined;
  operation.say(reading.value.warnings ?? []);
  // An order that shows nothing yet is kept, and says nothing of the account.
  return { ...patched(state, reading.value), account: proven || !state.unfinished ? account : state.account };
}

async function lookUp(operation: Operation, id: string): Promise<Saved> {
  const { resource } = operation;
  if (!resource.identify)
    throw new MijnHostError(
      `A ${resource.kind} exists only in state, so it cannot be imported or looked up. Declare a new one.`,
    );
  const state = await refresh(operation, { ...newState(), ...resource.identify(id.trim()) }, true);
  if (!state)
    throw new MijnHostError(`This account has no ${resource.kind} with the id "${id}". The id is ${resource.idForm}`);
  const found = outputsOf(state);
  const omitted = (key: string) => (resource.inputs.shape[key] as z.ZodType).safeParse(undefined);
  const declared = only(
    found,
    inputKeys(resource).filter((key) => found[key] !== "" || !omitted(key).success),
  );
  const seen = Object.fromEntries(inputKeys(resource).map((key) => [key, found[key] ?? omitted(key).data]));
  operation.state = { ...patched(state, { seen }), declared };
  operation.publish(declared, "get");
  await answerPeers(operation.run);
  // A look-up is not told which values the program holds as secrets.
  const objects = publicObjects(operation, operation.state, () => true);
  operation.say(await takeoverLines(operation, objects, true));
  return operation.state;
}

/** A refresh or, when there is no state yet, an import or `get`. Undefined means gone. */
export async function read(
  operation: Operation,
  id: string,
  olds: Props,
): Promise<(Result & { inputs: Props }) | undefined> {
  const { resource } = operation;
  const refreshes = hasState(olds);
  const state = await (refreshes ? refresh(operation, operation.load(id, olds), false) : lookUp(operation, id));
  const gone = { says: GONE, drift: true, gone: stateTag(id, olds), warns: true };
  if (!state) return void operation.say([gone]);
  const result = resultOf(operation, state);
  const inputs = only(result.outputs, Object.keys(state.declared));
  const drifted = refreshes ? unmetInputs(resource.inputs, olds, inputs).filter((key) => key in inputs) : [];
  operation.say([
    ...describeChanges(operation.context(), drifted, olds, result.outputs).map(({ says }) => ({ says, drift: true })),
    ...(drifted.length > 0 ? [{ says: DRIFTED, drift: true }] : []),
    ...(resource.warnings?.(state.declared, state) ?? []).map(warning),
  ]);
  // An import makes a program of its inputs.
  return { ...result, inputs: refreshes ? refreshedInputs(operation, inputs) : inputs };
}

export async function remove(operation: Operation, id: string, outputs: Props): Promise<void> {
  const { resource } = operation;
  await awaitAllPlans(operation);
  const saved = (operation.state = { ...operation.load(id, outputs), unfinished: false });
  const { proven } = await confirmAccount(operation, saved.account);
  if (!proven && isGone(await resource.read(operation.context(), false))) await requireSameAccount(operation);
  await apply(operation, async ({ freshness }) => {
    const { going, kept } = await divideEffects(operation);
    operation.say(kept);
    return { steps: (going.length > 0 && (await resource.planDelete?.(operation.context(freshness), going))) || [] };
  }).catch((error: unknown) => {
    if (!operation.state.unfinished) throw error;
    throw new MijnHostError(
      `${messageOf(error)} The delete may have had its effect, which Pulumi does not save. Run again to finish it. If you put the resource back instead, run \`pulumi up --refresh\`.`,
    );
  });
}
