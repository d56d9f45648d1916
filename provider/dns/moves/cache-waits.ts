// How long resolvers may still hold a domain's old DS record or its old nameservers.
import { timeText } from "../../shared/time-text";

/** The time in which resolvers may still hold old records, in milliseconds since the epoch. */
export interface CacheWait {
  since: number;
  until: number;
  /** A transfer changed the nameservers, and no setting. */
  byTransfer?: boolean;
  /** No DS record was seen to go. One may have gone just before the domain was taken over. */
  isPresumed?: boolean;
}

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

export const isRunning = (wait: CacheWait | undefined): wait is CacheWait => Date.now() < (wait?.until ?? 0);

export const hasJustBegun = ({ since }: CacheWait): boolean => Date.now() - since < HOUR_MS / 4;

/** A preview saves nothing, so a wait that it is the first to notice starts anew each time. */
export const describeEnd = (wait: CacheWait): string =>
  timeText(wait.until) +
  (hasJustBegun(wait) ? " (if that time moves on with each try, run `pulumi refresh` once)" : "");
