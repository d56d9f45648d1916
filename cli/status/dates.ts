import { DAY_MS } from "../../provider/x509/certificate";

/** What ended longer ago than this is history. The API keeps listing it, so it would otherwise fail every check. */
const GRACE_DAYS = 30;

/** Whole days from today, in UTC. Undefined for a date that is absent or cannot be read. */
export function daysUntil(date: string | undefined): number | undefined {
  const days = Math.floor(Date.parse(date ?? "") / DAY_MS) - Math.floor(Date.now() / DAY_MS);
  return Number.isNaN(days) ? undefined : days;
}

export const isLongPast = (daysLeft: number | undefined): boolean => daysLeft !== undefined && daysLeft < -GRACE_DAYS;

export function inWords(days: number): string {
  const span = Math.abs(days) === 1 ? "1 day" : `${Math.abs(days)} days`;
  return days === 0 ? "today" : days > 0 ? `in ${span}` : `${span} ago`;
}

/** For `sort`: the nearest date first, and what has no date last. */
export const byDaysLeft = (a: { daysLeft?: number }, b: { daysLeft?: number }): number =>
  (a.daysLeft ?? Number.MAX_SAFE_INTEGER) - (b.daysLeft ?? Number.MAX_SAFE_INTEGER);
