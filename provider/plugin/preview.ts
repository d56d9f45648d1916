import { Difference } from "../framework/diff";
import { inputKeys, only, Props, traitsAt } from "../framework/field";
import { Resource } from "../framework/lifecycle";
import { UNKNOWN } from "../framework/wire";

/** The outputs to show for a create or update that is not carried out. What it cannot change stays known. */
export function previewOutputs(
  resource: Resource,
  news: Props,
  before?: { outputs: Props; difference: Difference },
): Props {
  const mayChange = (key: string) => {
    if (!before) return true;
    const { changed, outstanding, unfinished } = before.difference;
    const { changesWith = [] } = traitsAt(resource.outputs, key);
    // An update with no changed input is for work that diff found by a read.
    return unfinished || changesWith.some((input) => outstanding || changed.length === 0 || changed.includes(input));
  };
  const unknowns = Object.keys(resource.outputs.shape)
    .filter(mayChange)
    .map((key) => [key, UNKNOWN]);
  return { ...before?.outputs, ...(Object.fromEntries(unknowns) as Props), ...only(news, inputKeys(resource)) };
}
