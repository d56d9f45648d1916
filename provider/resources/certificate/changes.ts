// A product or CSR that the current package does not fit: it is refused, bought, or left for the next renewal.
import { CertificatePackage } from "../../api/types";
import { Context } from "../../framework/context";
import { warning } from "../../framework/plan";
import { isDead } from "../../x509/certificate";
import { CertificateState, CertificateStep, CertificateWanted, Inputs, Mismatch } from "./fields";
import { priceStep, productOnOffer } from "./purchase";
import { renewalOf } from "./renewal";
import { describeStaleRows } from "./validation";

export const mayWait = ({ changesWaitForRenewal }: Partial<Inputs>, found: CertificatePackage): boolean =>
  changesWaitForRenewal === true && found.requested && !isDead(found);

export const refuseChange = (mismatch: Mismatch, id: string): CertificateStep => ({
  refusal: `Nothing was ordered: the changed ${mismatch} needs a new certificate, at a new charge. To buy it now, set allowRepurchase: "${id}". To use it from the next renewal, set changesWaitForRenewal: true. Otherwise restore ${mismatch}.`,
});

export async function describeWaiting(
  context: Context,
  { inputs, changed }: CertificateWanted,
  { observed }: CertificateState,
  mismatch: Mismatch,
): Promise<CertificateStep> {
  // A misspelt product must not come to light only at the renewal.
  if (inputs.product !== undefined && changed("product")) await productOnOffer(context, inputs.product);
  const says = `Keeps the present certificate. The changed ${mismatch} is used at the next renewal.`;
  return observed.certificatePem && renewalOf(observed, inputs).windowDays === undefined
    ? warning(`${says} None is planned: set renewByPurchase: true for that.`)
    : { says };
}

/** For a preview that does not know the product or CSR yet. */
export async function describeUnknownChange(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
  id: string,
): Promise<CertificateStep[]> {
  const { inputs, known } = wanted;
  if (inputs.allowRepurchase === id || !known("allowRepurchase"))
    return [
      await priceStep(context, wanted, "If the CSR or product turns out to change, orders"),
      ...describeStaleRows(state),
    ];
  const unknown = `The ${known("csrPem") ? "product" : "CSR"} is not known yet. If it turns out to change,`;
  if (inputs.changesWaitForRenewal) return [{ says: `${unknown} it is used at the next renewal.`, unknown: true }];
  return [
    warning(
      `${unknown} it needs the purchase of a new certificate, and \`pulumi up\` will refuse that. To allow it, set allowRepurchase: "${id}"; to wait for the next renewal, set changesWaitForRenewal: true.`,
    ),
  ];
}
