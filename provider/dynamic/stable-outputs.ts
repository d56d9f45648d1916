// In the preview of an update, a dynamic resource's outputs are the inputs that check returned, and all else is unknown.
// So check also returns the outputs that cannot change. It gets no state: they come from the last inputs, or from the API.
import { Operation } from "../framework/engine/operation";
import { UNKNOWN } from "../framework/format/wire";
import { inputKeys, only, Props, traitsAt } from "../framework/resource/field";
import { inputChanged, knownPart } from "../framework/resource/inputs";
import { Resource } from "../framework/resource/lifecycle";
import { MijnHostError } from "../shared/errors";

const stableKeys = ({ outputs }: Resource): string[] =>
  Object.keys(outputs.shape).filter((key) => traitsAt(outputs, key).staysKnown);

/** An order that has not delivered has left these outputs empty. */
export const stableIn = (resource: Resource, values: Props): Props =>
  only(
    values,
    stableKeys(resource).filter((key) => values[key] !== "" && (values[key] as unknown[] | undefined)?.length !== 0),
  );

export async function stableOutputs(operation: Operation, olds: Props, inputs: Props): Promise<Props> {
  const { resource } = operation;
  const derived = resource.derive?.(knownPart(inputs));
  if (derived) return Object.fromEntries(Object.entries(derived).map(([key, value]) => [key, value ?? UNKNOWN]));
  const carried = stableIn(resource, olds);
  const updates =
    Object.keys(olds).length > 0 && inputKeys(resource).some((key) => inputChanged(resource.inputs, key, olds, inputs));
  if (!updates || !resource.recall || Object.keys(carried).length > 0) return carried;
  try {
    return stableIn(resource, await resource.recall(operation.context(), olds));
  } catch (error) {
    // The plan reads the same object, and reports what is wrong.
    if (error instanceof MijnHostError) return {};
    throw error;
  }
}
