// The safe order of a move: DNSSEC off, a wait, the nameservers, another wait, DNSSEC on. This says why a change is too early.
import { Context } from "../../framework/resource/context";
import { timeText } from "../../shared/time-text";
import { askLive, delegation, liveDnsOf } from "../steps/live";
import { CacheWait, describeEnd, hasJustBegun, isRunning, waitMs } from "./cache-waits";
import { Hazard } from "./hazards";
import { sortedNames } from "./nameservers";

export const readDsTtl = async (context: Context, name: string): Promise<number | undefined> =>
  (await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "DS")))?.ttl;

export const readDelegationTtl = (context: Context, name: string): Promise<number | undefined> =>
  askLive(context, name, (dns) => delegation().delegationTtl(dns, name));

/** Whether DNS shows a DS record. A rehearsal without a DNS server asks nothing, and takes it that there is none. */
export async function lookUpDs(context: Context, name: string): Promise<"yes" | "no" | "not known"> {
  if (!liveDnsOf(context)) return "no";
  const records = await askLive(context, name, (dns) => delegation().visibleDs(dns, name));
  return records === undefined ? "not known" : records.length > 0 ? "yes" : "no";
}

export const ASK_A_RESOLVER =
  "Set mijnhost:dnsServer to a resolver that this machine can reach, or run from one that can use port 53.";

export const dsNotKnown = (name: string): Hazard => ({
  kind: "ds-not-known",
  reason: `DNS did not show whether ${name} has a DS record. If it has, new nameservers take it down for validating resolvers. ${ASK_A_RESOLVER}`,
});

/** When the nameservers could change if the DS were removed now. */
export const afterDsRemoval = async (context: Context, name: string): Promise<string> =>
  timeText(Date.now() + waitMs("ds", await readDsTtl(context, name)));

const KEEP = "keep the nameservers as they were";

/** A refused create or import saves nothing, so a wait that has only just begun may begin again with each try. */
function afterTakeover(name: string, wait: CacheWait, hasState: boolean): Hazard {
  const remedy =
    hasState && !hasJustBegun(wait)
      ? `For now, ${KEEP}. They can change from ${timeText(wait.until)}.`
      : `Take it over first without moving it, if that is not done yet: omit nameserverProfile, and run \`pulumi up\`. The nameservers can then change from ${timeText(wait.until)}.`;
  return {
    kind: "ds-history",
    reason: `This resource cannot know whether ${name} had a DS record just before it took the domain over, and resolvers may still hold such a record. ${remedy}`,
  };
}

/** Why the nameservers cannot change yet. */
export async function hazardsOfMove(
  context: Context<{ id: string }>,
  name: string,
  { signed, oldDs }: { signed: boolean; oldDs?: CacheWait },
): Promise<Hazard[]> {
  const danger = `so new nameservers would take ${name} down for validating resolvers`;
  const standing = (reason: string): Hazard[] => [{ kind: "ds", reason }];
  if (signed)
    return standing(
      `A DNSSEC key stands at the registry, ${danger}. For now, ${KEEP}, give its Domain dnssec: { enabled: false }, and run \`pulumi up\`. If you do that now, the nameservers can change from ${await afterDsRemoval(context, name)}.`,
    );
  const waiting = isRunning(oldDs) ? oldDs : undefined;
  if (waiting && !waiting.isPresumed) {
    const reason = `Resolvers may still hold the old DS record, ${danger}. For now, ${KEEP}. The nameservers can change from ${describeEnd(waiting)}.`;
    return [{ kind: "ds-cached", reason }];
  }
  const shown = await lookUpDs(context, name);
  if (shown === "yes")
    return standing(
      `DNS still shows a DS record, ${danger}. For now, ${KEEP}, and try again from ${await afterDsRemoval(context, name)}.`,
    );
  // A wait that has run out is an answer of its own.
  const isUnchecked = shown === "not known" && (waiting !== undefined || !oldDs);
  return [
    ...(waiting ? [afterTakeover(name, waiting, context.state.id !== "")] : []),
    ...(isUnchecked ? [dsNotKnown(name)] : []),
  ];
}

const KEEP_OFF = "For now, set dnssec: { enabled: false }";
const BOGUS = "A key at the registry would take the domain down for them.";

export async function signingWithMove(context: Context, name: string): Promise<Hazard> {
  const until = Date.now() + waitMs("delegation", await readDelegationTtl(context, name));
  return {
    kind: "old-nameservers",
    reason: `Resolvers will go on asking the old nameservers of ${name} for a while. ${BOGUS} ${KEEP_OFF}, and run \`pulumi up\` to change the nameservers. If you do that now, DNSSEC can be turned on from ${timeText(until)}.`,
  };
}

/** From when DNSSEC can be turned on. Undefined when that is now. */
export async function signsFrom(
  context: Context,
  name: string,
  { oldDelegation, nameservers = [] }: { oldDelegation?: CacheWait; nameservers?: readonly string[] },
): Promise<CacheWait | undefined> {
  if (isRunning(oldDelegation)) return oldDelegation;
  const published = await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "NS"));
  const hosts = sortedNames(published?.values ?? []);
  const lags = hosts.length > 0 && nameservers.length > 0 && !hosts.some((host) => nameservers.includes(host));
  return lags ? { since: 0, until: Date.now() + waitMs("delegation", published?.ttl) } : undefined;
}

export const signingTooSoon = (name: string, wait: CacheWait): Hazard => ({
  kind: "old-nameservers",
  reason: `Resolvers may still ask the old nameservers of ${name}. ${BOGUS} ${KEEP_OFF}. It can be turned on from ${describeEnd(wait)}.`,
});
