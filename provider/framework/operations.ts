// Create, update, read and delete on plain values, as both adapters call them.
import * as z from "zod";
import { messageOf, MijnHostError } from "../api/errors";
import { confirmAccount, refuseUnprovenAbsence } from "./account";
import { apply } from "./apply";
import { describeChanges } from "./changes";
import { claim, heirsOf, Holder } from "./claims";
import { Context } from "./context";
import { compare, hasWork, stateToUpdate } from "./diff";
import { refreshedInputs } from "./display";
import { inputKeys, only, Props, sameValue, traitsAt } from "./field";
import { parseOrThrow, unmetInputs, wantedOf } from "./inputs";
import { Resource, Unfinished } from "./lifecycle";
import { GONE } from "./lines";
import { announce, Step, warning } from "./plan";
import { hasState, loadState, newState, outputsOf, Saved, saveState } from "./state";

export interface Result {
  id: string;
  outputs: Props;
}

export function acceptInputs(resource: Resource, news: Props): Props {
  const inputs = parseOrThrow(resource.inputs, news);
  resource.validate?.(wantedOf(resource, inputs));
  return inputs;
}

async function converge(context: Context, draft: Saved, news: Props): Promise<Result> {
  const { resource } = context;
  // Check has refused any input that there is not, and has added some for display.
  const inputs = acceptInputs(resource, only(news, inputKeys(resource)));
  const olds = outputsOf(draft);
  const wanted = wantedOf(resource, inputs, olds);
  const ownedBefore = { ...draft.owned };
  const isManaged = (key: string) => key in inputs || traitsAt(resource.inputs, key).omissionCounts;
  // An omitted input keeps its last known value as an output. For the others, only new reads count.
  draft.observed = only(
    olds,
    Object.keys(olds).filter((key) => !isManaged(key)),
  );
  context.hideSecretInputs(inputs);
  context.claims.add({ name: context.name, resource, inputs, state: draft, step: "change" });
  const { account, proven } = await confirmAccount(context, draft.account);
  try {
    await apply(context, draft, () => resource.plan(context, wanted, draft));
  } catch (error) {
    const id = draft.id || (draft.unfinished && resource.newId(inputs, draft.owned));
    if (!id || (!draft.unfinished && sameValue(draft.owned, ownedBefore))) throw error;
    const declared = draft.id ? draft.declared : inputs;
    const saved = { ...draft, declared, account: proven ? account : draft.account, unfinished: true };
    throw new Unfinished(messageOf(error), id, saveState(resource, saved));
  }
  const outputs = saveState(resource, { ...draft, declared: inputs, account, unfinished: undefined });
  return { id: draft.id || (resource.newId(inputs, draft.owned) as string), outputs };
}

export const create = (context: Context, news: Props): Promise<Result> => converge(context, newState(), news);

export async function update(context: Context, id: string, outputs: Props, news: Props): Promise<Result> {
  return converge(context, stateToUpdate(context, id, outputs), news);
}

/** False when the object is proven gone. */
async function refresh(context: Context, state: Saved): Promise<boolean> {
  const [confirmed, found] = await Promise.allSettled([
    confirmAccount(context, state.account),
    context.resource.read(context, state),
  ]);
  if (confirmed.status === "rejected") throw confirmed.reason;
  if (found.status === "rejected") throw found.reason;
  if (!found.value && !confirmed.value.proven) await refuseUnprovenAbsence(context, state);
  // An order that shows nothing yet is kept, and says nothing of the account.
  if (confirmed.value.proven || !state.unfinished) state.account = confirmed.value.account;
  return found.value;
}

async function lookUp(context: Context, id: string): Promise<Saved> {
  const { resource } = context;
  if (!resource.identify)
    throw new MijnHostError(
      `A ${resource.kind} exists only in state, so it cannot be imported or looked up. Declare a new one.`,
    );
  const state: Saved = { ...resource.identify(id.trim()), observed: {} };
  if (!(await refresh(context, state)))
    throw new MijnHostError(`This account has no ${resource.kind} with the id "${id}". The id is ${resource.idForm}`);
  const found = outputsOf(state);
  const omitted = (key: string) => (resource.inputs.shape[key] as z.ZodType).safeParse(undefined);
  state.declared = only(
    found,
    inputKeys(resource).filter((key) => found[key] !== "" || !omitted(key).success),
  );
  for (const key of inputKeys(resource)) state.observed[key] = found[key] ?? omitted(key).data;
  claim(context, state.declared, state, "get");
  return state;
}

/** A refresh or, when there is no state yet, an import or `get`. Undefined means gone. */
export async function read(
  context: Context,
  id: string,
  olds: Props,
): Promise<(Result & { inputs: Props }) | undefined> {
  const { resource } = context;
  context.hideSecretsOf(olds);
  const refreshes = hasState(olds);
  const state = refreshes ? loadState(resource, id, olds) : await lookUp(context, id);
  if (refreshes && !(await refresh(context, state))) {
    announce(context, [{ says: GONE, drift: true, warns: true }]);
    return undefined;
  }
  const outputs = saveState(resource, state);
  const inputs = only(outputs, Object.keys(state.declared));
  const drifted = refreshes ? unmetInputs(resource.inputs, olds, inputs).filter((key) => key in inputs) : [];
  announce(context, [
    ...describeChanges(context, drifted, olds, outputs).map((step) => ({ ...step, drift: true })),
    ...(resource.warnings?.(state.declared, state, context) ?? []).map(warning),
  ]);
  // An import makes a program of its inputs.
  return { id: state.id, outputs, inputs: refreshes ? refreshedInputs(context, inputs) : inputs };
}

/** After a rename that was reverted, the entry that goes may have changed the object behind the back of the one that stays. */
async function refuseDriftOf({ run, log }: Context, { name, resource, inputs, state: saved }: Holder): Promise<void> {
  const state = structuredClone(saved);
  const found = await run.perform({ name, resource, log }, (context) => resource.read(context, state));
  if (!found || hasWork(compare(resource, state, inputs, { refreshing: true })))
    throw new MijnHostError(
      `The ${name} holds the same object, which is no longer as it declares. Run \`pulumi up --refresh\`.`,
    );
}

async function planRemoval(context: Context, state: Saved): Promise<Step[]> {
  const { resource } = context;
  const steps = await resource.planDelete(context, state);
  const heirs = heirsOf(context, state);
  for (const heir of heirs) if (heir.step === "same") await refuseDriftOf(context, heir);
  if (!heirs[0] || resource.rivals) return steps;
  const says = `Leaves ${resource.claims?.({}, state.owned)[0]} in place, as the ${heirs[0].name} now holds it.`;
  return [{ says }, ...steps.map(({ ifHeld }) => ({ says: ifHeld }))];
}

export async function remove(context: Context, id: string, outputs: Props): Promise<void> {
  const { resource } = context;
  context.hideSecretsOf(outputs);
  const state = { ...loadState(resource, id, outputs), unfinished: false };
  const { proven } = await confirmAccount(context, state.account);
  if (!proven && !(await resource.read(context, structuredClone(state)))) await refuseUnprovenAbsence(context, state);
  await apply(context, state, () => planRemoval(context, state)).catch((error: unknown) => {
    if (!state.unfinished) throw error;
    throw new MijnHostError(
      `${messageOf(error)} The delete may have had its effect, which Pulumi does not save. Run again to finish it. If you put the resource back instead, run \`pulumi up --refresh\`.`,
    );
  });
}
