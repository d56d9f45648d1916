import { Line } from "../format/lines";
import { Props, traitsAt } from "../resource/field";
import { wantedOf } from "../resource/inputs";
import { confirmAccount } from "./account";
import { compare, Difference, hasWork } from "./compare";
import { defer } from "./deferred";
import { Call, Operation } from "./operation";
import { announce, declare, preview } from "./preview";
import { Saved } from "./saved-state";

/** The state for an update. A run that changed nothing saved no outputs, so the inputs that it added are added here. */
export function stateToUpdate(operation: Operation, id: string, outputs: Props): Saved {
  const state = operation.load(id, outputs);
  return { ...state, declared: { ...operation.memory.oldInputs, ...state.declared } };
}

/** An input that has only become secret is no change, but only an update takes it out of the plain description. */
const gainsSecret = ({ resource, secretInputs = [], oldSecretInputs = [] }: Call) =>
  secretInputs.some((key) => !oldSecretInputs.includes(key) && !traitsAt(resource.inputs, key).secret);

/** For a resource that the program declares, it also plans the update: it prints the steps, and throws the refusals. */
export async function diff(operation: Operation, id: string, outputs: Props, news: Props): Promise<Difference> {
  const { resource, memory } = operation;
  const { checked } = memory;
  if (!checked) return compare(resource, operation.load(id, outputs), news);
  memory.checked = undefined;
  const before = (operation.state = stateToUpdate(operation, id, outputs));
  const difference = compare(resource, before, news, operation.program);
  const wanted = wantedOf(resource, checked, before);
  operation.redaction.learn(news);
  memory.replaced = difference.replaces.length > 0;
  difference.outstanding ||= gainsSecret(operation.call);
  // While its plan is being made, other resources must reckon with a change.
  const mayChange = hasWork(difference) || difference.worthPlanning;
  operation.refuse(await declare(operation, memory.replaced ? {} : wanted.inputs, mayChange ? "change" : "same"));
  // A replacement is checked again as a create, and is planned then.
  if (memory.replaced) return difference;
  let lines: Line[] = [];
  if (hasWork(difference)) operation.run.resources.release(operation.name);
  if (hasWork(difference) && (await defer(operation, wanted))) return difference;
  if (mayChange) {
    await confirmAccount(operation, before.account);
    const planned = await preview(operation, wanted);
    operation.refuse(planned.refusals);
    difference.outstanding ||= !hasWork(difference) && planned.hasWork();
    operation.publish(wanted.inputs, hasWork(difference) ? "change" : "same");
    lines = planned.lines;
  }
  announce(operation, wanted, lines);
  return difference;
}
