// What the registry holds for a domain, and the waits that its changes start. Each wait counts from the read that first
// showed the change, so a write that was in doubt, a killed run and a change in the control panel are all alike.
import { hasFailed, isTransferring } from "../../api/domain-status";
import { DomainDetails } from "../../api/types";
import { CacheWait, waitMs } from "../../dns/moves/cache-waits";
import { isSameHosts, sortedNames } from "../../dns/moves/nameservers";
import { askLive, delegation } from "../../dns/steps/live";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { timeText } from "../../shared/time-text";
import { DomainState, Outputs, Registry } from "./fields";
import { isSigned } from "./observe";

/** For a domain that no read has shown yet. */
export const UNSEEN: Registry = { signed: false };

/** For a domain that the resource takes over. Nothing shows whether a DS record has just gone, so that wait starts now. */
export function takenOver(registry: Frozen<Registry>): Frozen<Registry> {
  const oldDs = { since: Date.now(), until: Date.now() + waitMs("ds", undefined), isPresumed: true };
  return { ...registry, oldDs };
}

export const TRANSFERRING: Registry = { signed: false, nameservers: [], transferring: true };

/** Its transfer was under way at the last look, or had failed. */
export const wasArriving = ({ observed: { status = "" } }: { observed: { status?: string } }): boolean =>
  isTransferring({ status }) || hasFailed({ status });

/** The registry as a domain's outputs show it. No wait is known of the time before. */
export function registryIn(outputs: Frozen<Partial<Outputs>>): Frozen<Registry> {
  if (wasArriving({ observed: outputs })) return TRANSFERRING;
  const { nameservers = [], dnssecDs = [] } = outputs;
  return { signed: dnssecDs.length > 0, nameservers: nameservers.length > 0 ? nameservers : undefined };
}

/** The registry as it is now, with the waits that its changes since `last` start. */
export async function track(
  context: Context<DomainState>,
  name: string,
  last: Frozen<Registry>,
  domain: DomainDetails,
) {
  const [signed, nameservers] = [isSigned(domain, context.state.owned.sent), sortedNames(domain.nameservers)];
  const published = async (type: "DS" | "NS") =>
    (await askLive(context, name, (dns) => delegation().atRegistry(dns, name, type)))?.values;
  const starting = (ms: number, earlier?: CacheWait) => ({
    since: Date.now(),
    until: Math.max(Date.now() + ms, earlier?.until ?? 0),
  });
  let { oldDs, oldDelegation, dsTtl, delegationTtl } = last;
  const says: string[] = [];
  if (last.signed && !signed) {
    const ms = waitMs("ds", dsTtl, (await published("DS"))?.length === 0);
    // The wait for a record that we have seen covers any earlier one.
    oldDs = starting(ms, oldDs?.isPresumed ? undefined : oldDs);
    dsTtl = undefined;
    says.push(`DNSSEC is off for ${name}. Its nameservers can be changed from ${timeText(oldDs.until)}.`);
  }
  if (last.nameservers && !isSameHosts(last.nameservers, nameservers)) {
    const isPublished = isSameHosts((await published("NS")) ?? [], nameservers);
    oldDelegation = {
      ...starting(waitMs("delegation", delegationTtl, isPublished), oldDelegation),
      byTransfer: last.transferring,
    };
    delegationTtl = undefined;
    says.push(
      `${name} has new nameservers. Keep the old ones serving it until ${timeText(oldDelegation.until)}. From then on, DNSSEC can be turned on.`,
    );
  }
  const registry = {
    ...last,
    signed,
    nameservers,
    oldDs,
    oldDelegation,
    dsTtl,
    delegationTtl,
    transferring: undefined,
  };
  return { registry, says: says.join(" ") || undefined };
}
