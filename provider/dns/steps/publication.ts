// Whether a zone's nameservers serve a change yet.
import { Context } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { hasHappened, State } from "../../framework/resource/state";
import { own, refuse, runEvent, Step, wait, warning } from "../../framework/resource/steps";
import { isWithin } from "../records/names";
import { setKey } from "../records/record-set";
import { MOST_SINGLE_REQUESTS } from "../writer/requests";
import { Edit, mergeEdits, without } from "../zone/edits";
import { Zone } from "../zone/zone";
import { live, liveDnsOf } from "./live";

/** The nameservers that the API gives for a domain. */
export const expectedNameservers = sharedRead(async (api, domain) => (await api.domains.get(domain)).nameservers);

/** The nameservers that still serve something else, the resolvers that stand in for them and do so, and the silent ones. */
export async function askNameservers(context: Context, domain: string, edits: readonly Edit[]) {
  const expected = () => context.shared(expectedNameservers, domain).get();
  const nameservers = (await liveDnsOf(context)?.nameserversOf(domain, expected)) ?? [];
  const verdicts = await Promise.all(
    nameservers.map(async (nameserver) => {
      for (const edit of edits) {
        const reply = await nameserver.read(edit);
        if (!reply) return "silent";
        const values = live()
          .rowsOf(reply, edit)
          .map(({ value }) => value);
        if (without(edit.present, values).length > 0 || edit.absent.some((value) => values.includes(value)))
          return reply.authoritative || reply.referral.length > 0 ? "behind" : "cached";
      }
      return "served";
    }),
  );
  const named = (verdict: string) => nameservers.filter((_, n) => verdicts[n] === verdict).map(({ name }) => name);
  return {
    behind: named("behind"),
    cached: named("cached"),
    silent: nameservers.length > 0 ? named("silent") : [`the nameservers of ${domain}`],
  };
}

export const describeNameservers = ({
  behind,
  cached,
  silent,
}: Record<"behind" | "cached" | "silent", string[]>): string =>
  [
    behind.length > 0 && `Not served yet by ${behind.join(", ")}.`,
    cached.length > 0 && `The resolver ${cached.join(", ")} does not show it yet, and may have cached that.`,
    silent.length > 0 && `No answer from ${silent.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");

export interface AwaitsPublication {
  /** The changes that are written, and that the nameservers have not been seen to serve. */
  unpublished: readonly Edit[];
}

export const ZONE_WRITTEN = runEvent("the zone was written");

interface Publishing extends Context<Pick<State, "thisRun"> & { owned: Partial<AwaitsPublication> }> {
  before: { owned: Partial<AwaitsPublication> };
  inputs: { waitForPropagation?: boolean };
}

const NO_SERVER =
  "waitForPropagation needs a DNS server, and there is no default while mijnhost:baseUrl is on loopback. Set mijnhost:dnsServer to the address that the sandbox prints.";

/** What to wait for after these edits, if the inputs ask for that, and what a preview must say of it. */
export function toPublish(context: Publishing, zone: Zone, edits: Edit[]): { steps: Step[]; unpublished?: Edit[] } {
  if (!context.inputs.waitForPropagation) return { steps: [] };
  if (!liveDnsOf(context)) return { steps: [refuse(NO_SERVER)] };
  const bySet = new Map(context.before.owned.unpublished?.map((edit) => [setKey(edit), edit]));
  for (const edit of edits) bySet.set(setKey(edit), mergeEdits(bySet.get(setKey(edit)), edit));
  const all = [...bySet.values()];
  const cuts = [...zone.sets, ...all].filter(({ name, type }) => type === "NS" && name !== zone.domain);
  const isServed = ({ name, type }: Edit) =>
    live().canLookUp(type) &&
    !cuts.some((cut) => isWithin(name, cut.name) && (name !== cut.name || !/^(NS|DS)$/.test(type)));
  // A wildcard answers for a name that has gone.
  const wild = [...zone.sets, ...all.map((edit) => ({ ...edit, values: edit.present }))].filter(({ name }) =>
    name.startsWith("*."),
  );
  const unlessWild = (edit: Edit) => {
    const answering =
      edit.present.length > 0 ? [] : wild.filter((set) => set.type === edit.type && set.name !== edit.name);
    return {
      ...edit,
      absent: without(
        edit.absent,
        answering.flatMap(({ values }) => values),
      ),
    };
  };
  const skipped = all.find((edit) => !isServed(edit));
  const says =
    skipped &&
    `waitForPropagation cannot check ${setKey(skipped)}, as DNS does not serve it in a form that we can compare.`;
  // A larger change went in one PUT, which is published whole.
  return {
    steps: says ? [warning(says)] : [],
    unpublished: all.filter(isServed).slice(-MOST_SINGLE_REQUESTS).map(unlessWild),
  };
}

/** The steps that follow this run's write. Undefined before that write, and when nothing is waited for. */
export async function planPublication(
  context: Publishing,
  domain: string,
): Promise<Step<AwaitsPublication>[] | undefined> {
  const { unpublished } = context.state.owned;
  if (!unpublished || !hasHappened(context.state, ZONE_WRITTEN)) return undefined;
  const hint = describeNameservers(await askNameservers(context, domain, unpublished));
  return [
    hint
      ? wait(`the nameservers of ${domain} to serve the change`, { hint })
      : own({ owned: { unpublished: undefined } }),
  ];
}
