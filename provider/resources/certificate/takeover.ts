// Making a package current without buying one: by adoptId, or by going back to the one in use.
import { CertificatePackage } from "../../api/types";
import { Context } from "../../framework/context";
import { warning } from "../../framework/plan";
import { isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { mayWait } from "./changes";
import { CertificateState, CertificateStep, CertificateWanted } from "./fields";
import { faultOf, observe } from "./issuance";
import { isHeldByAnother, mismatchOf, productOf, serves } from "./packages";
import { takePackage } from "./purchase";
import { describeStaleRows } from "./validation";

export const asksAdoption = ({ given, inputs }: CertificateWanted, { owned }: CertificateState): boolean =>
  given("adoptId") &&
  (inputs.adoptId === undefined || ![owned.certificateId, owned.adoptedId].includes(inputs.adoptId));

export async function adopt(
  context: Context,
  { inputs }: CertificateWanted,
  state: CertificateState,
): Promise<CertificateStep[]> {
  const { adoptId, product } = inputs;
  if (adoptId === undefined)
    return [{ says: "Adopts a certificate package whose id is not known yet.", unknown: true }];
  const found = await context.api.certificates.find(adoptId);
  if (!found)
    return [
      { refusal: `This account has no certificate package ${adoptId}. Correct adoptId, or remove it to order one.` },
    ];
  const mismatch = await mismatchOf(context, inputs, { ...state, owned: {} }, found);
  if (mismatch && !mayWait(inputs, found)) {
    const later = isIssued(found) ? ` To use ${mismatch} from the next renewal, set changesWaitForRenewal: true.` : "";
    return [
      {
        refusal: `The package ${adoptId} is not for this ${mismatch}. Correct ${mismatch} or adoptId, or omit ${mismatch}.${later}`,
      },
    ];
  }
  const stale = describeStaleRows(state);
  const spelt = product === undefined ? undefined : await productOf(context, found, product);
  takePackage(state, adoptId, spelt ?? [found.productId]);
  state.owned.adoptedId = adoptId;
  const says = `Adopts the certificate package ${adoptId}${found.requested ? "" : ", and requests its certificate"}.`;
  return [{ says }, ...stale];
}

/** After a purchase that was reverted before its certificate was issued, the one in use carries on. */
export async function goBack(
  context: Context,
  { inputs }: CertificateWanted,
  state: CertificateState,
  found: CertificatePackage,
): Promise<CertificateStep[] | undefined> {
  const { issuedId, order } = state.owned;
  const { csrPem, product } = inputs;
  if (order || !issuedId || issuedId === found.certificateId || csrPem === undefined || product === undefined)
    return undefined;
  if (isIssued(found) && !faultOf(found, csrPem)) return undefined;
  const earlier = isHeldByAnother(context, issuedId) ? undefined : await context.api.certificates.find(issuedId);
  const spelt = earlier && serves(earlier, parseCsr(csrPem), inputs) && (await productOf(context, earlier, product));
  if (!earlier || !spelt) return undefined;
  takePackage(state, issuedId, spelt);
  observe(earlier, state, inputs);
  state.owned.csr = parseCsr(csrPem).fingerprint;
  return [
    warning(
      `Goes back to the package ${issuedId}, which still fits. The package ${found.certificateId} stays paid for; adoptId can use it later.`,
    ),
  ];
}
