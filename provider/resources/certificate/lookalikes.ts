// The packages of the account that may already be what an order would buy.
import { CertificatePackage } from "../../api/types";
import { covers } from "../../dns/records/names";
import { whoseObject } from "../../framework/resource/already-exists";
import { own, refuse, warning } from "../../framework/resource/steps";
import { waitForObstacle } from "../../orders/open-orders";
import { isDead, isIssued, issuedOutputs } from "../../x509/certificate";
import { ParsedCsr } from "../../x509/csr";
import { fitOf, takePackage } from "./current";
import { CertificateContext, CertificateStep } from "./fields";
import { hasSameNames, isHeldByAnother, listPackages, namesOf, serves } from "./packages";

function isValidFor(found: CertificatePackage, csr: ParsedCsr): boolean {
  const names = namesOf(found);
  const isValid = isIssued(found) && !isDead(found) && !(Date.parse(found.expirationDate ?? "") < Date.now());
  return isValid && csr.hostNames.length > 0 && csr.hostNames.every((name) => covers(names, name));
}

const newestFirst = (a: CertificatePackage, b: CertificatePackage) =>
  (b.issueDate ?? "").localeCompare(a.issueDate ?? "") || Number(b.certificateId) - Number(a.certificateId);

/**
 * For a resource's first purchase: what to do instead, if a valid certificate covers its names. Only the newest of those
 * can be passed over, so that an allowRepurchase which stays in the program does not buy again after lost state.
 */
export async function planForCovered(
  context: CertificateContext,
  csr: ParsedCsr,
): Promise<CertificateStep | undefined> {
  const { inputs, state, api } = context;
  const packages = await listPackages(
    context,
    context.freshness,
    () => false,
    (found) => hasSameNames(found, csr),
  );
  const covering = packages.filter((found) => isValidFor(found, csr)).sort(newestFirst);
  const [newest, ...older] = covering.filter((found) => !isHeldByAnother(context, found.certificateId));
  const names = csr.hostNames.join(", ");
  if (!newest) {
    const id = covering[0]?.certificateId;
    return id ? warning(`The package ${id} of another resource covers ${names} already.`) : undefined;
  }
  const id = newest.certificateId;
  const covered = (found: CertificatePackage) =>
    `Nothing was ordered: the package ${found.certificateId} already covers ${names}, until ${isIssued(found) && issuedOutputs(found).expirationDate}.`;
  for (const found of [newest, ...older]) {
    const { mismatch, product = [found.productId] } = await fitOf(context, inputs, {}, found);
    if (mismatch) continue;
    const { certificateId: fitting } = found;
    const says = `Adopts the certificate package ${fitting}, which is issued for this CSR.`;
    if (api.adoptMatching) return own({ ...takePackage(state, fitting, product), says, adopts: true });
    const whose = whoseObject({ matches: true, adoption: `set adoptId: "${fitting}"` });
    return refuse(`${covered(found)} ${whose} To buy the same again, add ${fitting} to mijnhost:ignoreOrders.`);
  }
  // Whether a still newer package shows as another resource's depends on which resources the run has met so far.
  const asNew = covering.slice(0, covering.indexOf(newest) + 1);
  if (asNew.some(({ certificateId }) => certificateId === inputs.allowRepurchase)) return undefined;
  const taking = hasSameNames(newest, csr)
    ? `If it is this stack's, set adoptId: "${id}" and changesWaitForRenewal: true. If its key is lost, then reissue it in the control panel with the new csrPem.`
    : `If it is this stack's, use it: set adoptId: "${id}", with its own csrPem or none.`;
  return refuse(`${covered(newest)} Another stack may own it. ${taking} To buy another, set allowRepurchase: "${id}".`);
}

/**
 * Stops an order when a package of the product may already be what it would buy. Pulumi shows a provider its resources
 * one by one, so even a package for this very CSR may be another resource's.
 */
export function planForLookalikes(
  context: CertificateContext,
  packages: CertificatePackage[],
  csr: ParsedCsr | undefined,
): CertificateStep[] {
  const choice = (id: string) =>
    `Set adoptId: "${id}" to use it, or add ${id} to mijnhost:ignoreOrders to pass it over and buy another.`;
  const stop = (reason: string) => [refuse(`Nothing was ordered: ${reason}`)];
  const issued = csr && packages.find((found) => serves(found, csr, context.inputs))?.certificateId;
  if (issued && isHeldByAnother(context, issued))
    return stop(
      `another resource holds the package ${issued}, issued for this same CSR. Use that resource, or add ${issued} to mijnhost:ignoreOrders to buy another.`,
    );
  if (issued)
    return stop(
      `the package ${issued} is already issued for this same CSR, perhaps in an interrupted run. ${choice(issued)}`,
    );
  const free = packages.filter((found) => !isHeldByAnother(context, found.certificateId) && !isDead(found));
  // The supplier may start a reissue by itself, also of a package that we have replaced.
  const isReplaced = ({ certificateId }: CertificatePackage) => context.state.owned.earlierIds?.includes(certificateId);
  const validating =
    csr && free.find((found) => hasSameNames(found, csr) && !isIssued(found) && !isReplaced(found))?.certificateId;
  if (validating)
    return stop(
      `the package ${validating} is being validated for these same names, perhaps from an interrupted run. ${choice(validating)}`,
    );
  const unused = free.find(({ requested }) => !requested)?.certificateId;
  const says = `The package ${unused} of this product is paid for and unused, perhaps from an interrupted run.`;
  return unused ? [waitForObstacle(says, choice(unused))] : [];
}
