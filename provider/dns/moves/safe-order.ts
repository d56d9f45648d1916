// The safe order of a move: DNSSEC off, a wait, the nameservers, another wait, DNSSEC on. This says why a change is too early.
import { askForToken, Confirmable, confirmChangeField, isConfirmed } from "../../framework/resource/confirm-change";
import { Context } from "../../framework/resource/context";
import { note, Note, refuse, Refuse } from "../../framework/resource/steps";
import { timeText } from "../../shared/time-text";
import { askLive, delegation } from "../steps/live";
import { CacheWait, describeEnd, isRunning, waitMs } from "./cache-waits";
import { sortedNames } from "./nameservers";

export const readDsTtl = async (context: Context, name: string): Promise<number | undefined> =>
  (await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "DS")))?.ttl;

export const readDelegationTtl = (context: Context, name: string): Promise<number | undefined> =>
  askLive(context, name, (dns) => delegation().delegationTtl(dns, name));

export const showsDs = async (context: Context, name: string): Promise<boolean> =>
  Boolean((await askLive(context, name, (dns) => delegation().visibleDs(dns, name)))?.length);

/** When the nameservers could change if the DS were removed now. */
export const afterDsRemoval = async (context: Context, name: string): Promise<string> =>
  timeText(Date.now() + waitMs("ds", await readDsTtl(context, name)));

/** Why the nameservers cannot change yet. `keep` tells the user how to leave them as they are. */
export async function whyNotMove(
  context: Context,
  name: string,
  registry: { signed: boolean; oldDs?: CacheWait },
  keep: string,
) {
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

export const whyNotSignYet = (name: string, end: string): string =>
  `Resolvers may still ask the old nameservers of ${name}. ${BOGUS} ${KEEP_OFF}. It can be turned on from ${end}.`;

export const confirmMove = confirmChangeField(
  "To change nameservers or DNSSEC sooner than is safe, because you have arranged a secure transfer between both DNS hosts, set this to the token in the refusal.",
);

/** The refusal of a change that is too early, unless the program holds its token. */
export function unlessConfirmed(context: Confirmable, token: string, reason: string): Refuse | Note {
  if (isConfirmed(context, token))
    return note(
      "Skips the safe order of DNSSEC, by confirmChange. Unless both DNS hosts serve each other's keys, the domain goes down for validating resolvers.",
      { loses: true },
    );
  return refuse(
    `Nothing was changed. ${reason} If you have arranged a secure transfer between both DNS hosts, you can instead ${askForToken(context, token)}`,
  );
}
