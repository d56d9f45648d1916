// The inputs that are fixed at order. The API cannot change them, so one that differs from the server is refused.
// Where the API does not show one for an adopted server, its first value is recorded unchecked. That may have been a
// mistake, so omitting the input forgets it.
import { isIPv4 } from "node:net";
import { VpsInstance } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { Frozen, traitsAt } from "../../framework/resource/field";
import { own, refuse } from "../../framework/resource/steps";
import { sameItems, spellingsOf } from "./catalogue";
import { inputs, Inputs, Owned, Spellings, VpsContext, VpsState, VpsStep } from "./fields";

type Key = keyof Inputs;

/**
 * The inputs that are taken at the user's word, less those that a reinstall or the API's details have confirmed since.
 */
export const uncheckedInputs = ({ owned: { unchecked = [], specs } }: VpsState): Key[] =>
  unchecked.filter((key) => !specs?.[key]);

export const recordUnchecked = (key: Key, path: string, { owned }: VpsState): VpsStep =>
  own({
    owned: { unchecked: [...new Set([...(owned.unchecked ?? []), key])] },
    says: `The API does not show the server's ${path}, so it is recorded without being checked.`,
    warns: true,
  });

export const forgetOmitted = ({ given, state }: VpsContext): VpsStep[] =>
  uncheckedInputs(state)
    .filter((key) => !given(key))
    .map((key) =>
      own({
        owned: { unchecked: state.owned.unchecked?.filter((other) => other !== key) },
        says: `Forgets the ${key} that was recorded without being checked.`,
      }),
    );

export const correctionOf = (key: Key): string =>
  `The old value was never checked. If it was a mistake, omit ${key} for one \`pulumi up\`, and then declare the right one.`;

type Fixed = string | number | string[] | Record<string, number>;

/** One fixed property of a server: a total, or the names of catalogue items. */
interface Spec {
  input: keyof Inputs;
  path: string;
  value: number | string[];
}

function specsOf(declared: Frozen<Partial<Inputs>>): Spec[] {
  const fixed = Object.entries(declared).filter(([key]) => traitsAt(inputs, key).fixedAtOrder) as [string, Fixed][];
  return fixed.flatMap(([key, value]): Spec[] => {
    const input = key as keyof Inputs;
    if (typeof value === "number" || Array.isArray(value)) return [{ input, path: key, value }];
    if (typeof value !== "object") return [{ input, path: key, value: [value] }];
    return Object.entries(value).map(([part, total]) => ({ input, path: `${key}.${part}`, value: total }));
  });
}

const asWritten = ({ value }: Spec): Spellings => [value].flat().map((each) => [String(each)]);

const lookUp = async (context: Context, spec: Spec) =>
  typeof spec.value === "number" ? asWritten(spec) : spellingsOf(context, spec.input, spec.value);

const isKnown = ({ specs }: VpsState["owned"], path: string, given: Spellings) =>
  specs?.[path] !== undefined && sameItems(specs[path], given);

/** Whether an input is only another spelling of what the server is known to be. */
export function isRespelt(key: string, declared: Partial<Inputs>, owned: VpsState["owned"]): boolean {
  if (key === "image") return declared.image !== undefined && isKnown(owned, key, [[declared.image]]);
  const specs = specsOf(declared).filter(({ input }) => input === key);
  return specs.length > 0 && specs.every((spec) => isKnown(owned, spec.path, asWritten(spec)));
}

/** What to note of a server that is ordered with these inputs, so that a later respelling needs no catalogue. */
export async function orderedSpecs(context: Context, declared: Partial<Inputs>): Promise<Owned["specs"]> {
  const items = specsOf(declared).map(async (spec) => [spec.path, await lookUp(context, spec)] as const);
  return Object.fromEntries(await Promise.all(items));
}

/** What the server's details show of a spec, if it can be held against `wanted`. */
async function shownBy(context: Context, server: VpsInstance | undefined, path: string, wanted: Spellings) {
  const ipv4 = server?.addresses.filter(({ ip }) => isIPv4(ip)).length;
  if (path === "customizations.ipv4" && ipv4) return [[String(ipv4)]];
  if (path !== "product" || server?.productId === undefined) return undefined;
  const shown = await spellingsOf(context, path, [server.productId]);
  // A name and an id that have both left the catalogue may well be the same plan.
  return shown.flat().length > 1 || wanted.flat().some((name) => /^\d+$/.test(name)) ? shown : undefined;
}

/** The fixed inputs that the server's details contradict. */
export async function differingSpecs(context: VpsContext, server: VpsInstance): Promise<string[]> {
  const differing: string[] = [];
  for (const spec of specsOf(context.inputs)) {
    const spelt = await lookUp(context, spec);
    if (!sameItems((await shownBy(context, server, spec.path, spelt)) ?? spelt, spelt)) differing.push(spec.path);
  }
  return differing;
}

export async function planSpecs(context: VpsContext, server?: VpsInstance): Promise<VpsStep[]> {
  const { owned, declared } = context.state;
  const steps: VpsStep[] = [];
  for (const spec of specsOf(context.inputs)) {
    const { input, path } = spec;
    const noted = owned.specs?.[path];
    if (isKnown(owned, path, asWritten(spec)) || (!noted && !context.changed(input))) continue;
    const spelt = await lookUp(context, spec);
    const proven = (await shownBy(context, server, path, spelt)) ?? noted;
    const earlier =
      uncheckedInputs(context.before).includes(input) && specsOf(declared).find((old) => old.path === path);
    const actual = proven ?? (earlier && (await lookUp(context, earlier)));
    if (actual && !sameItems(actual, spelt))
      steps.push(
        refuse(
          `${path} cannot change from ${actual.map((names) => `"${names.at(-1)}"`).join(", ") || "none"}: the API has no way to alter an ordered server, and the provider never replaces one. ` +
            `To move, declare a second Vps and remove this one afterwards. ${proven ? `To follow an upgrade made in the control panel, omit ${input}.` : correctionOf(input)}`,
        ),
      );
    else if (proven) steps.push(own({ owned: { specs: { ...owned.specs, [path]: spelt } } }));
    else steps.push(recordUnchecked(input, path, context.state));
  }
  return steps;
}
