// Telling packages apart. A certificate order carries no name, so this decides which one is ours.
import { Mutex } from "async-mutex";
import { asciiName } from "../../api/names";
import { ReadOnlyClient } from "../../api/read-only-client";
import { CertificatePackage } from "../../api/types";
import { isClaimedByAnother } from "../../framework/program/claims";
import { RemoteObject, remoteObject } from "../../framework/program/remote-object";
import { Context } from "../../framework/resource/context";
import { SharedRead } from "../../framework/resource/shared-read";
import { matching, spellings, withId } from "../../orders/catalogue";
import { Freshness, isFresh } from "../../shared/freshness";
import { hostNamesOf, isDead, isIssued, publicKeyOf } from "../../x509/certificate";
import { ParsedCsr } from "../../x509/csr";
import { renewalOf, RenewalPolicy } from "./renewal";

export const certificateShop = (api: ReadOnlyClient) => ({
  /** One order at a time, from the look before it until its package is known. */
  ordering: new Mutex(),
  products: new SharedRead(async () => (await api.certificates.products()).map(withId)),
  ids: new SharedRead(() => api.certificates.ids()),
  /** The packages that this run has read. */
  packages: new Map<string, { found: CertificatePackage; at: number }>(),
});

export const packageObject = (id: string): RemoteObject => ({
  ...remoteObject("certificate-package", [id], `the certificate package ${id}`),
  isPaid: true,
});

export const isHeldByAnother = ({ program }: Context, id: string): boolean =>
  isClaimedByAnother(program, packageObject(id));

/**
 * The account's packages, apart from those that `skips` names by their id. A package that is not issued yet can change
 * during the run, so it is read again if it `matters` and our copy is not fresh.
 */
export async function listPackages(
  context: Context,
  freshness: Freshness,
  skips: (id: string) => boolean,
  matters: (found: CertificatePackage) => boolean,
): Promise<CertificatePackage[]> {
  const { ids, packages } = context.shared(certificateShop);
  const isOpen = (found: CertificatePackage) =>
    !isIssued(found) && !isDead(found) && !isHeldByAnother(context, found.certificateId);
  const listed: CertificatePackage[] = [];
  for (const id of await ids.get(freshness)) {
    if (skips(id) || context.api.ignoreOrders.includes(id)) continue;
    let known = packages.get(id);
    if (!known || (!isFresh(known.at, freshness) && isOpen(known.found) && matters(known.found)))
      packages.set(id, (known = { at: Date.now(), found: await context.api.certificates.get(id) }));
    listed.push(known.found);
  }
  return listed;
}

/** `host_names` may be empty, or leave out names, so the validations and the certificate itself count too. */
export function namesOf(found: CertificatePackage): string[] {
  const { hostNames, commonName = [], validations } = found;
  const proven = isIssued(found) ? hostNamesOf(found.certificatePem) : validations.map(({ hostName }) => hostName);
  return [hostNames, commonName, proven].flat().filter(Boolean).map(asciiName);
}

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

/** It is of this product, and unused or requested for the names of this CSR. */
export const couldBeFor = (found: CertificatePackage, productId: string, csr: ParsedCsr | undefined): boolean =>
  found.productId === productId && (!found.requested || (csr !== undefined && hasSameNames(found, csr)));

export const hasKeyOf = (found: CertificatePackage, csr: ParsedCsr): boolean =>
  isIssued(found) && publicKeyOf(found.certificatePem) === csr.publicKey;

/** It is issued for this CSR, and is neither expired nor due for renewal. */
export const serves = (found: CertificatePackage, csr: ParsedCsr, policy: RenewalPolicy): boolean =>
  hasSameNames(found, csr) &&
  hasKeyOf(found, csr) &&
  !(Date.parse(found.expirationDate ?? "") < Date.now()) &&
  !renewalOf(found, policy).due;

/** All spellings of the product, if it is the package's. */
export async function productOf(
  context: Context,
  found: CertificatePackage,
  name: string,
): Promise<string[] | undefined> {
  const products = matching(await context.shared(certificateShop).products.get(), name);
  const product = products.find(({ id }) => id === found.productId);
  return product && spellings(product);
}
