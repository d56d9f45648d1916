// What an adopted server is said to be, where the API does not show it. A change to such an input cannot be carried out
// either, so it is refused. As the first value may have been a mistake, omitting the input forgets it.
import { warning } from "../../framework/plan";
import { Inputs, Owned, VpsStep, VpsWanted } from "./fields";

type Key = keyof Inputs;

/** A reinstall, or details that have begun to show it, may have proven an input since. */
const stillUnchecked = ({ unchecked = [], specs }: Partial<Owned>): Key[] => unchecked.filter((key) => !specs?.[key]);

export const isUnchecked = (key: Key, owned: Partial<Owned>): boolean => stillUnchecked(owned).includes(key);

export function recordUnchecked(key: Key, path: string, owned: Partial<Owned>): VpsStep {
  owned.unchecked = [...new Set([...(owned.unchecked ?? []), key])];
  return warning(`The API does not show the server's ${path}, so it is recorded without being checked.`);
}

export const omitsUnchecked = (inputs: Partial<Inputs>, owned: Partial<Owned>): boolean =>
  stillUnchecked(owned).some((key) => inputs[key] === undefined);

export function forgetOmitted({ given }: VpsWanted, owned: Partial<Owned>): VpsStep[] {
  const omitted = stillUnchecked(owned).filter((key) => !given(key));
  owned.unchecked &&= owned.unchecked.filter(given);
  return omitted.map((key) => ({ says: `Forgets the ${key} that was recorded without being checked.` }));
}

export const correctionOf = (key: Key): string =>
  `The old value was never checked. If it was a mistake, omit ${key} for one \`pulumi up\`, and then declare the right one.`;
