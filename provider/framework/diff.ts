import { confirmAccount } from "./account";
import { claim } from "./claims";
import { Context } from "./context";
import { inputKeys, Props, traitsAt } from "./field";
import { inputChanged, knownPart, wantedOf } from "./inputs";
import { Resource } from "./lifecycle";
import { announce, throwRefusals, warning } from "./plan";
import { loadState, outputsOf, Saved } from "./state";

export interface Difference {
  changed: string[];
  replaces: string[];
  /** There is work to do that no input shows. */
  outstanding: boolean;
  /** That work is an earlier create or update, so any output may still change. */
  unfinished: boolean;
}

/** How inputs differ from state. It asks the API nothing. */
export function compare(resource: Resource, state: Saved, news: Props, { refreshing = false } = {}): Difference {
  const known = knownPart(news);
  const olds = outputsOf(state);
  const changed = inputKeys(resource).filter(
    (key) =>
      inputChanged(resource.inputs, key, olds, news) && !(key in known && resource.equivalent?.(key, known, state)),
  );
  const unfinished = state.unfinished === true;
  return {
    changed,
    // A dynamic resource's outputs are unknown while it updates, which must not read as replacing its dependants.
    replaces: changed.filter((key) => key in known && traitsAt(resource.inputs, key).replaces),
    outstanding: unfinished || !!resource.drifted?.(state) || (!refreshing && !!resource.due?.(known, state)),
    unfinished,
  };
}

export const hasWork = ({ changed, outstanding }: Difference): boolean => outstanding || changed.length > 0;

/** The state for an update. A run that changed nothing saved no outputs, so the inputs that it added are added here. */
export function stateToUpdate(context: Context, id: string, outputs: Props): Saved {
  const state = loadState(context.resource, id, outputs);
  context.hideSecretsOf(outputs);
  return { ...state, declared: { ...context.memory.oldInputs, ...state.declared } };
}

/** For a resource that the program declares, it also plans the update: it prints the steps, and throws the refusals. */
export async function diff(context: Context, id: string, outputs: Props, news: Props): Promise<Difference> {
  const { resource, memory } = context;
  const { checked } = memory;
  if (!checked) return compare(resource, loadState(resource, id, outputs), news, { refreshing: true });
  memory.checked = undefined;
  const state = stateToUpdate(context, id, outputs);
  const difference = compare(resource, state, news);
  const wanted = wantedOf(resource, checked, outputsOf(state));
  context.hideSecretInputs(news);
  if (!hasWork(difference) && (await resource.findsWork?.(context, wanted.inputs, state)))
    difference.outstanding = true;
  const replaces = (memory.replaced = difference.replaces.length > 0);
  claim(context, replaces ? {} : wanted.inputs, state, hasWork(difference) ? "change" : "same");
  // A replacement is checked again as a create, and is planned then.
  if (replaces) return difference;
  if (hasWork(difference)) {
    context.claims.release(context.name);
    await confirmAccount(context, state.account);
    const steps = await resource.plan(context, wanted, state);
    throwRefusals(context, steps);
    announce(context, steps);
  }
  announce(context, (resource.warnings?.(wanted.inputs, state, context) ?? []).map(warning));
  return difference;
}
