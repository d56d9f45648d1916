// Pulumi calls no provider to preview a delete. So each entry has saved what deleting it does, and that is read here.
import * as z from "zod";
import { isObject } from "../../provider/shared/json";
import { printableLine } from "../../provider/framework/format/printable";
import { DELETE_OUTPUT, ON_DELETE_INPUT, RECORDS_INPUT } from "../../provider/framework/format/wire";
import { ResourceState } from "./preview";
import { ReviewedResource, ReviewLine } from "./resources";

const Holding = z.object({
  object: z.string().optional(),
  says: z.string(),
  loses: z.boolean().optional(),
  saves: z.object({ euros: z.number().optional(), per: z.enum(["month", "year", "once"]) }).optional(),
});
const Description = z.object({ account: z.string(), holdings: z.array(Holding) });

export type Takeovers = Map<string, { looksUp: boolean }>;

const text = (value: unknown) => (typeof value === "string" ? printableLine(value) : "");

export const domainOf = ({ inputs }: ResourceState): string =>
  text(inputs.domain ?? inputs.domainName ?? inputs.validationZone);

/** The index is absent when the values are secret. */
function recordsOf(state: ResourceState): string[] {
  const index = state.inputs[RECORDS_INPUT];
  return Object.entries(isObject(index) ? index : {}).flatMap(([set, values]) =>
    Object.keys(isObject(values) ? values : {}).map((value) => text(`${set} ${value} in ${domainOf(state)}`)),
  );
}

/**
 * The objects whose takeover the provider has announced in this very preview, each after its account. Pulumi does not show
 * the provider a resource that --target leaves out, so what the inputs of such a resource say counts for nothing.
 */
export function takeoversIn(resources: ReviewedResource[]): Takeovers {
  const all = resources.flatMap(({ lines, steps }) => {
    const announced = lines.filter(({ takeover }) => takeover);
    // Resources that share a label cannot be told apart.
    const own = new Set(steps.map(({ urn }) => urn)).size === 1 ? steps : [];
    const states = own.flatMap(({ op, newState }) => (newState && op !== "refresh" ? newState : []));
    const records = announced[0] ? states.flatMap(recordsOf).map((says) => ({ ...announced[0], says })) : [];
    const looksUp = steps.some(({ op }) => op.startsWith("read"));
    return [...announced, ...records].map(({ takeover, says }) => [`${takeover} ${says}`, { looksUp }] as const);
  });
  // The last one counts, so a resource that manages the object goes before a `get`.
  return new Map(all.sort(([, a], [, b]) => +b.looksUp - +a.looksUp));
}

function descriptionOf({ outputs }: ResourceState): z.infer<typeof Description> | undefined {
  try {
    return Description.parse(JSON.parse(String(outputs[DELETE_OUTPUT])));
  } catch {
    return undefined;
  }
}

export function describeDelete(old: ResourceState, takeovers: Takeovers): ReviewLine[] {
  if (old.retainOnDelete || old.external) return [{ says: "Forgets it, and leaves the account as it is." }];
  const description = descriptionOf(old);
  if (!description) {
    const says = `${text(old.inputs[ON_DELETE_INPUT])} An earlier release saved it, so this counts as a loss. After \`pulumi refresh\`, a review can tell.`;
    return [{ says: says.trim(), loses: true }];
  }
  return description.holdings.map(({ object, says, loses, saves }) => {
    const taker = object === undefined ? undefined : takeovers.get(`${description.account} ${text(object)}`);
    if (!taker)
      return {
        says: text(says),
        loses,
        cost: saves,
        saves: !!saves,
      };
    if (!taker.looksUp) return { says: `Leaves ${text(object)} in place, as another resource now holds it.` };
    const billed = saves ? ", and it stays billed" : "";
    return {
      says: `Leaves ${text(object)} in place, as a get looks it up. No resource manages it any more${billed}.`,
      warns: true,
    };
  });
}
