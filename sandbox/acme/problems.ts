// The authority's refusals, and Let's Encrypt's rate limits.
import { SandboxAuthority } from "./objects";

const HOUR_MS = 3_600_000;

export class Problem extends Error {
  constructor(
    readonly type: string,
    detail: string,
    readonly status = 400,
    readonly headers: Record<string, string> = {},
  ) {
    super(detail);
  }
}

export const problemType = (type: string): string => `urn:ietf:params:acme:error:${type}`;

export function reject(type: string, detail: string, status?: number): never {
  throw new Problem(type, detail, status);
}

const LIMITS = {
  accounts: { most: 10, hours: 3, what: "new accounts" },
  certificates: { most: 5, hours: 168, what: "certificates for this exact set of names" },
  failures: { most: 5, hours: 1, what: "failed validations of a name" },
};

/** `times` are those of the earlier events, oldest first. */
export function holdLimit(authority: SandboxAuthority, limit: keyof typeof LIMITS, times: number[]): void {
  const { most, hours, what } = LIMITS[limit];
  const waitMs = (times.at(-most) ?? -Infinity) + hours * HOUR_MS - Date.now();
  if (waitMs <= 0) return;
  const detail = `Too many ${what} (${most}) in the last ${hours} h`;
  authority.rateLimited.push(detail);
  throw new Problem("rateLimited", detail, 429, { "Retry-After": String(Math.ceil(waitMs / 1000)) });
}

/** Takes one from an allowance that fills up at a steady rate. False when it is empty. */
export function isAllowed({ allowances }: SandboxAuthority, what: string, perSecond: number, burst: number): boolean {
  if (perSecond === Infinity) return true;
  const { left = burst, at = Date.now() } = allowances.get(what) ?? {};
  const filled = Math.min(burst, left + ((Date.now() - at) / 1000) * perSecond);
  allowances.set(what, { left: filled >= 1 ? filled - 1 : filled, at: Date.now() });
  return filled >= 1;
}
