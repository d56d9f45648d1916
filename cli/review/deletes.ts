// Pulumi calls no provider to preview a delete. So each resource has saved what deleting it does, and that is read here.
import * as z from "zod";
import { objectsInIndex } from "../../provider/dns/records/record-objects";
import { printableLine } from "../../provider/framework/format/printable";
import { accountTag, SavedDelete, SavedEffect } from "../../provider/framework/format/saved-delete";
import { DELETE_OUTPUT, ON_DELETE_INPUT, RECORDS_INPUT } from "../../provider/framework/format/wire";
import { keyDigest, RemoteObject } from "../../provider/framework/program/remote-object";
import { ResourceState } from "./preview";
import { isLookUp, ReviewedResource, ReviewLine } from "./resources";

const SavedDeleteShape: z.ZodType<SavedDelete> = z.object({
  account: z.string(),
  holdings: z.array(
    z.object({
      object: z.string().optional(),
      key: z.string().optional(),
      says: z.string(),
      loses: z.boolean().optional(),
      saves: z.object({ euros: z.number().optional(), per: z.enum(["month", "year", "once"]) }).optional(),
    }),
  ),
});
const RecordIndexShape = z.record(
  z.string(),
  z.union([z.string(), z.record(z.string(), z.union([z.number(), z.literal(true)]))]),
);

const text = (value: unknown) => (typeof value === "string" ? printableLine(value) : "");

export const domainOf = ({ inputs }: ResourceState): string =>
  text(inputs.domain ?? inputs.domainName ?? inputs.validationZone);

/** The records that a resource declares. The preview does not show them when their values are secret. */
function declaredObjects({ steps }: ReviewedResource): RemoteObject[] {
  // Resources that share a label cannot be told apart.
  if (steps.some(({ urn }) => urn !== steps[0]?.urn)) return [];
  return steps.flatMap(({ op, newState }) => {
    if (!newState || op === "refresh") return [];
    return objectsInIndex(domainOf(newState), RecordIndexShape.safeParse(newState.inputs[RECORDS_INPUT]).data ?? {});
  });
}

/**
 * The objects whose takeover the provider has announced in this very preview. Pulumi does not show the provider a resource
 * that --target leaves out, so what the inputs of such a resource say counts for nothing.
 */
export class Takeovers {
  /** Whether only a `get` takes the object, by its account and then its key or its name. */
  private readonly onlyLookedUp = new Map<string, boolean>();

  constructor(resources: ReviewedResource[]) {
    for (const resource of resources) {
      const looksUp = isLookUp(resource);
      const announced = resource.lines.flatMap(({ takeover, says }) => (takeover ? { ...takeover, says } : []));
      if (!announced[0]) continue;
      const account = accountTag(announced[0].account);
      for (const id of [
        ...announced.map(({ says }) => says),
        ...declaredObjects(resource).flatMap((each) => [keyDigest(each), each.name]),
      ])
        this.onlyLookedUp.set(`${account} ${id}`, looksUp && (this.onlyLookedUp.get(`${account} ${id}`) ?? true));
    }
  }

  find(account: string, { key, object }: SavedEffect): { looksUp: boolean } | undefined {
    const looksUp = this.onlyLookedUp.get(`${account} ${key}`) ?? this.onlyLookedUp.get(`${account} ${text(object)}`);
    return object === undefined || looksUp === undefined ? undefined : { looksUp };
  }
}

function savedDeleteOf({ outputs }: ResourceState): SavedDelete | undefined {
  try {
    return SavedDeleteShape.parse(JSON.parse(String(outputs[DELETE_OUTPUT])));
  } catch {
    return undefined;
  }
}

/** Whether one of these resources, which the preview deletes, holds the object of a takeover line. */
export function givenUpBy(deleted: ResourceState[]): (line: ReviewLine) => boolean {
  const saved = deleted.flatMap((old) => (!old.external && savedDeleteOf(old)) || []);
  const held = new Set(
    saved.flatMap(({ account, holdings }) => holdings.map(({ object }) => `${account} ${text(object)}`)),
  );
  return ({ takeover, says }) => held.has(`${accountTag(takeover?.account)} ${says}`);
}

export function describeDelete(old: ResourceState, takeovers: Takeovers): ReviewLine[] {
  if (old.retainOnDelete || old.external) return [{ says: "Forgets it, and leaves the account as it is." }];
  const saved = savedDeleteOf(old);
  if (!saved) {
    const says = `${text(old.inputs[ON_DELETE_INPUT])} An earlier release saved it, so this counts as a loss. After \`pulumi refresh\`, a review can tell.`;
    return [{ says: says.trim(), loses: true }];
  }
  return saved.holdings.map((effect) => {
    const { object, says, loses, saves } = effect;
    const taker = takeovers.find(saved.account, effect);
    if (!taker) return { says: text(says), loses, cost: saves, saves: !!saves };
    if (!taker.looksUp) return { says: `Leaves ${text(object)} in place, as another resource now holds it.` };
    const billed = saves ? ", and it stays billed" : "";
    return {
      says: `Leaves ${text(object)} in place, as a get looks it up. No resource manages it any more${billed}.`,
      warns: true,
    };
  });
}
