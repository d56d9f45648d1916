// The servers, domains and certificates of an account, each with its date and its price.
import { hasFailed, isCancelled, isTransferring, isUnfinished } from "../../provider/api/domain-status";
import { asciiName } from "../../provider/api/names";
import { CertificatePackage } from "../../provider/api/types";
import { covers } from "../../provider/dns/records/names";
import { isDead, isIssued, issuedOutputs } from "../../provider/x509/certificate";
import { Account } from "./account";
import { byDaysLeft, daysUntil, isLongPast } from "./dates";

export interface Price {
  /** Without VAT. */
  euros: number;
  per: "month" | "year";
  /** The API does not show all of it. If it shows nothing, `euros` is 0. */
  lowerBound: boolean;
}

export interface Asset<State extends string = string> {
  id: string;
  name: string;
  product?: string;
  state: State;
  /** When it renews, ends or expires. */
  date?: string;
  daysLeft?: number;
  /** Absent for what will not be paid for again. */
  price?: Price;
}

const dated = (date: string | undefined) => {
  const daysLeft = daysUntil(date);
  return daysLeft === undefined ? {} : { date, daysLeft };
};

const yearly = (euros: number | undefined): Price => ({
  euros: euros ?? 0,
  per: "year",
  lowerBound: euros === undefined,
});

const sorted = <T extends Asset>(assets: T[]) =>
  assets.sort((a, b) => byDaysLeft(a, b) || a.name.localeCompare(b.name, "en", { numeric: true }));

export function serversOf({ servers, plans }: Account): Asset<"running" | "stopped" | "active" | "cancelled">[] {
  return sorted(
    servers.map(({ vpsId, hostname, productId, cancelled, powerState, renewalDate }) => {
      const plan = plans.find((each) => each.productId === productId);
      // The details show neither the options that were ordered, nor whether an offer applies.
      const euros = plan ? Math.min(plan.price, plan.offerPrice ?? plan.price) : 0;
      return {
        id: vpsId,
        name: hostname,
        product: plan?.name ?? productId,
        state: cancelled ? "cancelled" : (powerState ?? "active"),
        ...dated(renewalDate),
        price: cancelled ? undefined : { euros, per: "month", lowerBound: true },
      };
    }),
  );
}

function domainState(domain: { status: string }) {
  if (isCancelled(domain)) return "cancelled";
  if (hasFailed(domain)) return "failed";
  if (isUnfinished(domain)) return "unfinished";
  if (isTransferring(domain)) return "transferring in";
  return /outgoing/i.test(domain.status) ? "transferring out" : domain.status.trim().toLowerCase() || "not shown";
}

export function domainsOf({ domains, extensions }: Account): Asset[] {
  const prices = new Map(extensions.map((row) => [asciiName(row.extension.replace(/^\./, "")), row.renewPrice]));
  return sorted(
    domains.map((domain) => {
      const name = asciiName(domain.domain);
      const state = domainState(domain);
      const renews = !["cancelled", "failed", "unfinished"].includes(state);
      const price = renews ? yearly(prices.get(name.slice(name.indexOf(".") + 1))) : undefined;
      return { id: name, name, state, ...dated(domain.renewalDate), price };
    }),
  );
}

const namesOf = ({ commonName, hostNames }: CertificatePackage) =>
  [...new Set([commonName ?? "", ...hostNames].map((name) => name.trim().toLowerCase().replace(/\.$/, "")))].filter(
    Boolean,
  );

function expiryOf(found: CertificatePackage): string | undefined {
  try {
    return isIssued(found) ? issuedOutputs(found).expirationDate : undefined;
  } catch {
    // It has no date and cannot be read, which is reported as an expiry that is not known.
    return undefined;
  }
}

/** Every one of its names is in a certificate that is valid now, and for longer. */
function hasSuccessor(found: CertificatePackage, all: CertificatePackage[]): boolean {
  const daysLeft = daysUntil(expiryOf(found)) ?? Infinity;
  // The authority's date can be a day ahead of UTC.
  const later = all.filter(
    (other) =>
      (daysUntil(expiryOf(other)) ?? -Infinity) > Math.max(daysLeft, -1) && (daysUntil(other.issueDate) ?? 0) <= 1,
  );
  const names = namesOf(found);
  return names.length > 0 && names.every((name) => covers(later.flatMap(namesOf), name));
}

function certificateState(found: CertificatePackage, all: CertificatePackage[]) {
  if (isDead(found)) return "rejected or revoked";
  if (!isIssued(found)) return found.requested ? "being validated" : "unused";
  if (hasSuccessor(found, all)) return "replaced";
  return isLongPast(daysUntil(expiryOf(found))) ? "expired" : "in use";
}

export function certificatesOf({ certificates, certificateProducts }: Account): Asset[] {
  const assets = certificates.map((found) => {
    const product = certificateProducts.find(({ productId }) => productId === found.productId);
    const isYearly = /^(y|jaa?r|annual)/i.test(product?.durationType ?? "year");
    const state = certificateState(found, certificates);
    return {
      id: found.certificateId,
      name: namesOf(found).join(", "),
      product: product?.name ?? found.name,
      state,
      ...dated(expiryOf(found)),
      price: state === "in use" ? yearly(isYearly ? product?.price : undefined) : undefined,
    };
  });
  return sorted(assets).sort((a, b) => Number(b.state === "in use") - Number(a.state === "in use"));
}
