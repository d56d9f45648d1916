// The current package: what it shows, whether it fits the inputs, and how another takes its place.
import { CertificatePackage, ValidationEntry } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { deadRefusal, repurchaseHint } from "../../issuance/paid-package";
import { isSpelt } from "../../orders/catalogue";
import { isDead, isIssued, issuedOutputs, publicKeyOf } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { publicHalfOf } from "../../x509/key";
import { CertificatePatch, CertificateState, Inputs, Mismatch } from "./fields";
import { hasKeyOf, productOf, uncoveredNames } from "./packages";

/** A wildcard and its apex are validated by the same record or file, which is listed once. */
export function tidyValidations(validations: ValidationEntry[]): ValidationEntry[] {
  const sorted = validations.toSorted((a, b) => (a.hostName < b.hostName ? 1 : -1));
  const proof = ({ hostName, ...rest }: ValidationEntry) =>
    JSON.stringify([rest.dnsRecord?.includes(".") ? "" : hostName.replace(/^\*\./, ""), rest]);
  const distinct = sorted.filter(
    (validation, index) => sorted.findIndex((other) => proof(other) === proof(validation)) === index,
  );
  return distinct.reverse();
}

/** What a package gives. Until it is issued for our key, the PEMs that we hold stay, with the key that fits them. */
export function observe(found: CertificatePackage, { owned, observed }: CertificateState, inputs: Partial<Inputs>) {
  const { certificateId, certificateStatus = "", packageEndDate = "", validations } = found;
  // While a change waits for the renewal, csrPem is for the next package. So this one's key is not compared with it.
  const csrPem = owned.waiting ? undefined : inputs.csrPem;
  const issued = isIssued(found) && (csrPem === undefined || hasKeyOf(found, parseCsr(csrPem))) && issuedOutputs(found);
  const [held, now] = [observed, issued || observed].map(({ certificatePem: pem }) => pem && publicKeyOf(pem));
  const keys = inputs.privateKeyPem ? [inputs.privateKeyPem, observed.matchingPrivateKeyPem, owned.requestKey] : [];
  // It was reissued with another CSR than it was requested with.
  const rekeyed = owned.issuedId === certificateId && held && held !== now;
  return {
    owned: { issuedId: issued ? certificateId : owned.issuedId, csr: rekeyed ? undefined : owned.csr },
    seen: {
      certificateId,
      certificateStatus,
      packageEndDate,
      // An issued package may no longer list them, and resources that were made from them must not vanish.
      ...(validations.length > 0 && { validations: tidyValidations(validations) }),
      ...issued,
      matchingPrivateKeyPem: keys.find((key) => key && publicHalfOf(key) === now) ?? "",
    },
  };
}

/** The input that a package does not fit, if any, and the spellings of its product. */
export async function fitOf(
  context: Context,
  { product: name, csrPem }: Partial<Inputs>,
  owned: CertificateState["owned"],
  found: CertificatePackage,
): Promise<{ mismatch?: Mismatch; product?: readonly string[] }> {
  const product =
    name === undefined || isSpelt(owned.product, name) ? owned.product : await productOf(context, found, name);
  if (name !== undefined && !product) return { mismatch: "product", product: owned.product };
  if (csrPem === undefined || !found.requested) return { product };
  const csr = parseCsr(csrPem);
  // If we requested it with this CSR, it fits even when it was issued wrongly. `faultOf` reports that case.
  const fits =
    owned.csr === undefined
      ? uncoveredNames(found, csr).length === 0 && (!isIssued(found) || hasKeyOf(found, csr))
      : owned.csr === csr.fingerprint;
  return { mismatch: fits ? undefined : "csrPem", product };
}

export const mayWait = ({ changesWaitForRenewal }: Partial<Inputs>, found: CertificatePackage): boolean =>
  changesWaitForRenewal === true && found.requested && !isDead(found);

/** Why a requested package will never be the certificate for this CSR. */
export function faultOf(found: CertificatePackage, csrPem: string | undefined): string | undefined {
  const id = found.certificateId;
  if (isDead(found)) return deadRefusal(found);
  if (csrPem === undefined || (!isIssued(found) && (found.validations.length === 0 || found.hostNames.length === 0)))
    return undefined;
  const uncovered = uncoveredNames(found, parseCsr(csrPem));
  if (uncovered.length > 0)
    return `The package ${id} does not cover ${uncovered.join(", ")}. Give the CSR that it was requested with, or choose a product that takes these names. ${repurchaseHint(id)}`;
  if (!isIssued(found) || hasKeyOf(found, parseCsr(csrPem))) return undefined;
  return `The certificate ${id} is issued for another key than that of csrPem. Give the CSR that it was requested with. ${repurchaseHint(id)}`;
}

/** Makes this the current package. The PEM outputs stay until it is issued. */
export function takePackage({ owned }: CertificateState, id: string, product: readonly string[], price?: number) {
  const earlierIds = [...(owned.earlierIds ?? []), owned.certificateId ?? []].flat().filter((other) => other !== id);
  return {
    owned: { certificateId: id, earlierIds, product, csr: undefined, requestKey: undefined, waiting: undefined },
    seen: { certificateId: id, certificateStatus: "", validations: [], price, orderId: undefined },
  } satisfies CertificatePatch;
}
