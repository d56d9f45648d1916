// Inputs that check adds for the engine's own diff. No plan or state depends on them.
import { ON_DELETE_INPUT, RECORDS_INPUT, UNKNOWN } from "../format/wire";
import { Props, recordInputs, where } from "../resource/field";
import { hasUnknown } from "../resource/inputs";
import { Resource } from "../resource/lifecycle";
import { Operation } from "./operation";

/** The engine is slow with an object of many thousands of keys. */
const MOST_SETS_SHOWN = 2000;

function shownIndex({ records }: Resource, inputs: Props): unknown {
  const index = records?.index(inputs);
  return index && Object.keys(index).length > MOST_SETS_SHOWN ? "(too many to show)" : (index ?? UNKNOWN);
}

/**
 * The inputs as the engine is to save and show them. A saved plan fixes these, so which keys there are must not depend
 * on what is known, and an input that is known only in part, and so is not tidied yet, is unknown as a whole.
 */
export function displayedInputs({ resource, call }: Operation, inputs: Props): Props {
  const unknown = Object.keys(inputs).filter((key) => hasUnknown(inputs[key]));
  // The engine compares lists by position, and objects by key. It would print the keys even of a secret.
  const indexed = resource.records && !recordInputs(resource).some((key) => call.secretInputs?.includes(key));
  return {
    ...inputs,
    ...Object.fromEntries(unknown.map((key) => [key, UNKNOWN])),
    ...(indexed && { [RECORDS_INPUT]: shownIndex(resource, inputs) }),
    // The preview of a delete calls no provider, and shows only the old inputs.
    [ON_DELETE_INPUT]: resource.onDelete,
  };
}

/** After a refresh there is nothing unknown, and what it found may be something that cannot be indexed. */
export function refreshedInputs(operation: Operation, inputs: Props): Props {
  const displayed = displayedInputs(operation, inputs);
  return where(displayed, (key) => displayed[key] !== UNKNOWN);
}
