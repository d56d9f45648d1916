// Telling packages apart. A certificate order carries no name, so this decides which one is ours.
import { MijnHostClient } from "../../api/client";
import { asciiName } from "../../api/names";
import { perAccount, SharedRead, Turns } from "../../api/sharing";
import { CertificatePackage } from "../../api/types";
import { Refusal } from "../../framework/lifecycle";
import { withId } from "../../orders/catalogue";
import { Obstacle } from "../../orders/open-orders";
import { isDead, isIssued, publicKeyOf } from "../../x509/certificate";
import { ParsedCsr } from "../../x509/csr";
import { renewalOf } from "./renewal";

export const desk = perAccount((api) => ({
  /** One order at a time, from the look before it until its package is known. */
  turns: new Turns(),
  /** Packages that resources have taken or worked on in this run. */
  taken: new Set<string>(),
  /** Packages that the state of some resource holds. */
  inState: new Set<string>(),
  products: new SharedRead(async () => (await api.certificates.products()).map(withId)),
  packagesAtPreview: new SharedRead(() => api.certificates.list()),
}));

const namesOf = ({ hostNames, commonName }: CertificatePackage) =>
  [...hostNames, ...(commonName ? [commonName] : [])].map(asciiName);

export const uncoveredNames = (found: CertificatePackage, csr: ParsedCsr): string[] =>
  csr.hostNames.filter((name) => !namesOf(found).includes(name));

/** Authorities add `www.` or a wildcard's apex on their own. */
export function hasSameNames(found: CertificatePackage, csr: ParsedCsr): boolean {
  const bare = (name: string) => name.replace(/^(www|\*)\./, "");
  const added = namesOf(found).filter((name) => !csr.hostNames.includes(name));
  return (
    found.requested &&
    uncoveredNames(found, csr).length === 0 &&
    added.every((name) => !name.startsWith("*") && csr.hostNames.map(bare).includes(bare(name)))
  );
}

export const hasKeyOf = (found: CertificatePackage, csr: ParsedCsr): boolean =>
  isIssued(found) && publicKeyOf(found.certificatePem) === csr.publicKey;

export interface Need {
  productId: string;
  csr: ParsedCsr;
  renewBeforeDays?: number;
  currentId?: string;
}

/** An issued package that already is what we would buy. Throws when one may be ours, but we cannot tell. */
export function existingPackage(
  api: MijnHostClient,
  packages: CertificatePackage[],
  need: Need,
): CertificatePackage | undefined {
  const { taken, inState } = desk(api);
  const candidates = packages.filter(
    ({ certificateId: id, productId }) =>
      productId === need.productId && id !== need.currentId && !taken.has(id) && !api.ignoreOrders.includes(id),
  );
  const choice = (id: string) =>
    `Set adoptId: "${id}" to use it, or add ${id} to mijnhost:ignoreOrders to pass it over and buy another.`;
  const named = candidates.filter((found) => hasSameNames(found, need.csr) && !isDead(found));
  const usable = (found: CertificatePackage) =>
    !(Date.parse(found.expirationDate ?? "") < Date.now()) && !renewalOf(found, need.renewBeforeDays).due;
  const issued = named.find((found) => hasKeyOf(found, need.csr) && usable(found));
  if (issued && inState.has(issued.certificateId)) {
    throw new Refusal(
      "adoptId",
      `Nothing was ordered: another resource holds the package ${issued.certificateId}, issued for this same CSR. ${choice(issued.certificateId)}`,
    );
  }
  if (issued) return issued;
  const validating = named.find((found) => !isIssued(found) && !inState.has(found.certificateId));
  if (validating) {
    throw new Refusal(
      "adoptId",
      `Nothing was ordered: the package ${validating.certificateId} is being validated for these same names, perhaps from an interrupted run. ${choice(validating.certificateId)}`,
    );
  }
  const unused = candidates.find(({ requested, certificateId }) => !requested && !inState.has(certificateId));
  if (unused)
    throw new Obstacle(
      `Nothing was ordered: the package ${unused.certificateId} of this product is paid for and unused, perhaps from an interrupted run. ${choice(unused.certificateId)}`,
    );
  return undefined;
}
