// How long resolvers may still hold a domain's old DS record or its old nameservers. Each wait counts from the read that
// first showed the change, so a write that was in doubt, a killed run and a change in the control panel are all alike.
import { wasArriving } from "../../api/domain-status";
import { DomainDetails } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { DomainState, Registry, Wait } from "../../resources/domain/fields";
import { isSameHosts, isSigned, sortedNames } from "../../resources/domain/observe";
import { timeText } from "../../shared/time-text";
import { askLive, delegation } from "../steps/live";

const HOUR_MS = 3_600_000;
/** For a TTL that cannot be read. */
const UNREAD_MS = { ds: 24 * HOUR_MS, delegation: 48 * HOUR_MS };
/** For a change that the registry has not been seen to publish. */
const PUBLISHING_MS = HOUR_MS;

/** How long after a change the old records are out of all caches. */
export function waitMs(kind: keyof typeof UNREAD_MS, ttl: number | undefined, isPublished = false): number {
  return ttl === undefined ? UNREAD_MS[kind] : ttl * 1000 + (isPublished ? 0 : PUBLISHING_MS);
}

export const durationText = (ms: number): string =>
  ms < 2 * HOUR_MS ? `${Math.ceil(ms / 60_000)} minutes` : `${Math.ceil(ms / HOUR_MS)} hours`;

export const isRunning = (wait: Frozen<Wait> | undefined): wait is Frozen<Wait> => Date.now() < (wait?.until ?? 0);

/** A preview saves nothing, so a wait that it is the first to notice starts anew each time. */
export const describeEnd = ({ since, until }: Frozen<Wait>): string =>
  timeText(until) +
  (Date.now() - since < HOUR_MS / 4 ? " (if that time moves on with each try, run `pulumi refresh` once)" : "");

/** The registry as state last knew it. Formats before this record have it in their outputs. */
export function lastKnown({ owned, observed }: DomainState): Frozen<Registry> {
  if (owned.registry) return owned.registry;
  if (wasArriving({ observed })) return { signed: false, nameservers: [], transferring: true };
  const { nameservers = [], dnssecDs = [] } = observed;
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
  const starting = (ms: number, earlier?: Frozen<Wait>) => ({
    since: Date.now(),
    until: Math.max(Date.now() + ms, earlier?.until ?? 0),
  });
  let { oldDs, oldDelegation, dsTtl, delegationTtl } = last;
  const says: string[] = [];
  if (last.signed && !signed) {
    oldDs = starting(waitMs("ds", dsTtl, (await published("DS"))?.length === 0), oldDs);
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
