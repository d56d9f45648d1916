// Create, update, read and delete on plain values, as both adapters call them.
import { z } from "zod";
import { messageOf, MijnHostError } from "../api/errors";
import { confirmAccount, currentAccount, wrongAccount } from "./account";
import { sameMeaning } from "./diff";
import { Props, traitsAt } from "./field";
import { parseOrThrow, proposalOf } from "./inputs";
import { Context, Draft, Resource, Unfinished } from "./lifecycle";
import { hasState, inputKeys, loadState, only, Saved, saveState } from "./state";

export interface Result {
  id: string;
  outputs: Props;
}

export const defaultTimeoutSeconds = (resource: Resource): number => (resource.slow ? 3600 : 600);

export function acceptInputs(resource: Resource, news: Props): Props {
  const inputs = parseOrThrow(resource.inputs, news);
  resource.validate?.(proposalOf(inputs));
  return inputs;
}

const accountFor = (resource: Resource, context: Context, state?: Saved) =>
  resource.local ? undefined : confirmAccount(context.api, state?.account);

async function converge(
  resource: Resource,
  inputs: Props,
  draft: Saved & Draft,
  work: () => Promise<Props | void>,
): Promise<Result> {
  const before = JSON.stringify(draft);
  try {
    const overrides = await work();
    const omitted = inputKeys(resource)
      .filter((key) => traitsAt(resource.inputs, key).omissionCounts)
      .map((key) => [key, undefined]);
    const values = { ...draft.values, ...(Object.fromEntries(omitted) as Props), ...inputs, ...overrides };
    return {
      id: draft.id,
      outputs: saveState(resource, { ...draft, values, declared: Object.keys(inputs), unfinished: undefined }),
    };
  } catch (error) {
    if (!draft.exists || JSON.stringify(draft) === before) throw error;
    throw new Unfinished(messageOf(error), draft.id, saveState(resource, { ...draft, unfinished: true }));
  }
}

export async function create(resource: Resource, context: Context, news: Props): Promise<Result> {
  const inputs = acceptInputs(resource, news);
  const account = await accountFor(resource, context);
  const draft = { id: "", exists: false, values: { ...inputs }, memo: {}, account, declared: Object.keys(inputs) };
  return converge(resource, inputs, draft, () => resource.create(context, inputs, draft));
}

export async function update(
  resource: Resource,
  context: Context,
  id: string,
  outputs: Props,
  news: Props,
): Promise<Result> {
  const state = loadState(resource, id, outputs);
  const inputs = acceptInputs(resource, news);
  const draft = { ...state, exists: true, account: await accountFor(resource, context, state) };
  return converge(resource, inputs, draft, () => resource.update(context, inputs, draft));
}

async function refresh(resource: Resource, context: Context, state: Saved) {
  const [confirmed, found] = await Promise.allSettled([
    accountFor(resource, context, state),
    resource.read(context, state),
  ]);
  if (confirmed.status === "rejected") throw confirmed.reason;
  if (found.status === "rejected") throw found.reason;
  if (!found.value && state.account?.customer) {
    const current = await currentAccount(context.api);
    if (!current.customer) throw wrongAccount(state.account, current);
  }
  if (!found.value) return undefined;
  const values = { ...state.values, ...found.value };
  // Keep the program's spelling of whatever has not changed.
  const unchanged = inputKeys(resource).filter((key) => sameMeaning(resource.inputs, key, state.values, values));
  return { ...state, account: confirmed.value, values: { ...values, ...only(state.values, unchanged) } };
}

async function lookUp(resource: Resource, context: Context, id: string): Promise<Saved> {
  if (!resource.identify)
    throw new MijnHostError(
      `A ${resource.kind} exists only in state, so it cannot be imported or looked up. Declare a new one.`,
    );
  const state = await refresh(resource, context, { ...resource.identify(id.trim()), declared: [] });
  if (!state)
    throw new MijnHostError(`This account has no ${resource.kind} with the id "${id}". The id is ${resource.idForm}`);
  const omitted = (key: string) => (resource.inputs.shape[key] as z.ZodType).safeParse(undefined);
  const declared = inputKeys(resource).filter(
    (key) => state.values[key] !== undefined && (state.values[key] !== "" || !omitted(key).success),
  );
  const defaults = inputKeys(resource).map((key) => [key, state.values[key] ?? omitted(key).data]);
  return { ...state, declared, values: { ...state.values, ...(Object.fromEntries(defaults) as Props) } };
}

/** A refresh or, when there is no state yet, an import or `get`. Undefined means gone. */
export async function read(
  resource: Resource,
  context: Context,
  id: string,
  outputs: Props,
): Promise<(Result & { inputs: Props }) | undefined> {
  const state = hasState(outputs)
    ? await refresh(resource, context, loadState(resource, id, outputs))
    : await lookUp(resource, context, id);
  if (!state) return undefined;
  const hidden = inputKeys(resource).filter((key) => traitsAt(resource.inputs, key).hidden);
  const saved = saveState(resource, state);
  return { id: state.id, outputs: saved, inputs: only(saved, [...state.declared, ...hidden]) };
}

export async function remove(resource: Resource, context: Context, id: string, outputs: Props): Promise<void> {
  const state = loadState(resource, id, outputs);
  await accountFor(resource, context, state);
  await resource.delete(context, state);
}
