// What an adopted server is said to be, where the API does not show it. A change to such an input cannot be carried out
// either, so it is refused. As the first value may have been a mistake, omitting the input forgets it.
import { warning } from "../../framework/plan";
import { Inputs, Owned, VpsStep, VpsWanted } from "./fields";

type Key = keyof Inputs;

export const isUnchecked = (key: Key, { unchecked = [] }: Partial<Owned>): boolean => unchecked.includes(key);

export function recordUnchecked(key: Key, path: string, owned: Partial<Owned>): VpsStep {
  owned.unchecked = [...new Set([...(owned.unchecked ?? []), key])];
  return warning(`The API does not show the server's ${path}, so it is recorded without being checked.`);
}

export const omitsUnchecked = (inputs: Partial<Inputs>, { unchecked = [] }: Partial<Owned>): boolean =>
  unchecked.some((key) => inputs[key] === undefined);

export function forgetOmitted({ given }: VpsWanted, owned: Partial<Owned>): VpsStep[] {
  const omitted = owned.unchecked?.filter((key) => !given(key)) ?? [];
  owned.unchecked &&= owned.unchecked.filter(given);
  return omitted.map((key) => ({ says: `Forgets the ${key} that was recorded without being checked.` }));
}

export const correctionOf = (key: Key): string =>
  `The old value was never checked. If it was a mistake, omit ${key} for one \`pulumi up\`, and then declare the right one.`;
