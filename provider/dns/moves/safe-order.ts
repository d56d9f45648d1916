// The safe order of a move: DNSSEC off, a wait, the nameservers, another wait, DNSSEC on. This says why a step is too early.
import { createHash } from "node:crypto";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { note, Note, refuse, Refuse } from "../../framework/resource/steps";
import { Registry } from "../../resources/domain/fields";
import { sortedNames } from "../../resources/domain/observe";
import { timeText } from "../../shared/time-text";
import { askLive, delegation } from "../steps/live";
import { describeEnd, isRunning, waitMs } from "./cache-waits";

export const readDsTtl = async (context: Context, name: string): Promise<number | undefined> =>
  (await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "DS")))?.ttl;

export const readDelegationTtl = (context: Context, name: string): Promise<number | undefined> =>
  askLive(context, name, (dns) => delegation().delegationTtl(dns, name));

export const showsDs = async (context: Context, name: string): Promise<boolean> =>
  Boolean((await askLive(context, name, (dns) => delegation().visibleDs(dns, name)))?.length);

/** When the nameservers could change if the DS were removed now. */
export const afterDsRemoval = async (context: Context, name: string): Promise<string> =>
  timeText(Date.now() + waitMs("ds", await readDsTtl(context, name)));

/** Why the nameservers cannot change yet. `keep` is the step that leaves them as they are. */
export async function whyNotMove(context: Context, name: string, registry: Frozen<Registry>, keep: string) {
  const danger = `so new nameservers would take ${name} down for validating resolvers`;
  if (registry.signed)
    return `A DNSSEC key stands at the registry, ${danger}. For now, ${keep}, give its Domain dnssec: { enabled: false }, and run \`pulumi up\`. If you do that now, the nameservers can change from ${await afterDsRemoval(context, name)}.`;
  if (isRunning(registry.oldDs))
    return `Resolvers may still hold the old DS record, ${danger}. For now, ${keep}. The nameservers can change from ${describeEnd(registry.oldDs)}.`;
  if (!(await showsDs(context, name))) return undefined;
  return `DNS still shows a DS record, ${danger}. For now, ${keep}, and try again from ${await afterDsRemoval(context, name)}.`;
}

const KEEP_OFF = "For now, set dnssec: { enabled: false }";
const BOGUS = "A key at the registry would take the domain down for them.";

export async function whyNotSignWithMove(context: Context, name: string): Promise<string> {
  const until = Date.now() + waitMs("delegation", await readDelegationTtl(context, name));
  return `Resolvers will go on asking the old nameservers of ${name} for a while. ${BOGUS} ${KEEP_OFF}, and run \`pulumi up\` to change the nameservers. If you do that now, DNSSEC can be turned on from ${timeText(until)}.`;
}

/** From when DNSSEC can be turned on. Undefined when that is now. */
export async function signsFrom(context: Context, name: string, { oldDelegation, nameservers = [] }: Frozen<Registry>) {
  if (isRunning(oldDelegation)) return oldDelegation;
  const published = await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "NS"));
  const hosts = sortedNames(published?.values ?? []);
  const lags = hosts.length > 0 && nameservers.length > 0 && !hosts.some((host) => nameservers.includes(host));
  return lags ? { since: 0, until: Date.now() + waitMs("delegation", published?.ttl) } : undefined;
}

export const whyNotSignYet = (name: string, end: string): string =>
  `Resolvers may still ask the old nameservers of ${name}. ${BOGUS} ${KEEP_OFF}. It can be turned on from ${end}.`;

/** The refusal of a step that is too early, unless the program holds its token. `change` tells it from all other changes. */
export function unlessConfirmed(
  { inputs, known }: { inputs: { confirmChange?: string }; known: (key: "confirmChange") => boolean },
  change: unknown,
  reason: string,
): Refuse | Note {
  // The token starts with letters, so that YAML does not take it for a number.
  const token = `change-${createHash("sha256").update(JSON.stringify(change)).digest("hex").slice(0, 12)}`;
  if (!known("confirmChange") || inputs.confirmChange?.toLowerCase() === token)
    return note(
      "Skips the safe order of DNSSEC, by confirmChange. Unless both DNS hosts serve each other's keys, the domain goes down for validating resolvers.",
      { loses: true },
    );
  const used = inputs.confirmChange ? " The token that it holds now is for another change, or has been used." : "";
  return refuse(
    `Nothing was changed. ${reason} If you have arranged a secure transfer between both DNS hosts, set confirmChange: "${token}" instead.${used}`,
  );
}
