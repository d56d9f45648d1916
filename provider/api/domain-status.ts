// What the API's words and details say of a domain.
import { DomainDetails } from "./types";

const has =
  (pattern: RegExp) =>
  ({ status }: { status: string }): boolean =>
    pattern.test(status.trim());

export const isCancelled = has(/^cancell?ed/i);
export const isTransferring = has(/^(pending.transfer|incoming transfer)/i);
export const isUnfinished = has(/^not finished/i);
export const hasFailed = has(/^failed/i);
/** The account has the domain, or it is on its way in. */
export const isHeld = (domain: DomainDetails | undefined): domain is DomainDetails =>
  domain !== undefined && !isUnfinished(domain) && !hasFailed(domain);

export const showsDnssec = ({ dnssecEnabled, dnssecKeys, dnssecDs }: DomainDetails): boolean =>
  dnssecEnabled || dnssecKeys.length + dnssecDs.length > 0;
