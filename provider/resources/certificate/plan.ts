// Which package a Certificate should hold. Whenever a step makes another one current, the next plan goes on from that one.
import { CertificatePackage } from "../../api/types";
import { describeSpent } from "../../dns/steps/validation";
import { Line } from "../../framework/format/lines";
import { FailedRenewal } from "../../framework/resource/lifecycle";
import { isRefused, note, own, refuse, warning } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { isIssued } from "../../x509/certificate";
import { faultOf, fitOf, mayWait, observe } from "./current";
import { CertificateContext, CertificateStep, Inputs, inputs as schema, Mismatch } from "./fields";
import { planIssuance } from "./issuance";
import { deliveryOf, followSavedOrder, planPurchase, productOnOffer, quoteOrder } from "./purchase";
import { currentRenewal, isReissuing, reissueOrBuy, renewalOf, renewalWarnings } from "./renewal";
import { asksAdoption, planAdoption, planGoingBack } from "./takeover";

const IMPORT_NEVER_BUYS =
  "An import never buys, so the certificate stays as it is in this run, although its inputs ask for a new one.";

/** A renewal that is stuck fails at its own update, so that the stack's other certificates can still be renewed. */
export function onFailedRenewal({ inputs, olds, changed }: CertificateContext): FailedRenewal | undefined {
  const edited =
    (Object.keys(schema.shape) as (keyof Inputs)[]).some(changed) ||
    (inputs.maxPrice ?? olds.maxPrice) !== olds.maxPrice;
  return !edited && renewalOf(olds, inputs).near ? {} : undefined;
}

export async function plan(context: CertificateContext): Promise<CertificateStep[]> {
  const { inputs, known, state } = context;
  const id = state.owned.certificateId;
  if (id === undefined) return asksAdoption(context) ? planAdoption(context) : planPurchase(context, "Orders");
  const found = await context.api.certificates.find(id);
  const gone = `The certificate package ${id} is not in this account. Run \`pulumi refresh\` to drop it from state.`;
  if (!found) return [refuse(gone)];
  const { mismatch, product } = await fitOf(context, inputs, state.owned, found);
  const waiting = known("product", "csrPem") ? (mayWait(inputs, found) ? mismatch : undefined) : state.owned.waiting;
  // When a purchase is reverted before its certificate is issued, the one in use carries on.
  const { issuedId = id } = state.owned;
  const back =
    issuedId !== id &&
    (!isIssued(found) || faultOf(found, inputs.csrPem)) &&
    (await planGoingBack(context, [issuedId]));
  return [
    own(observe(found, state, { ...inputs, csrPem: inputs.csrPem ?? state.declared.csrPem })),
    own({ owned: { product, waiting } }),
    ...(back ? [back] : await keepOrReplace(context, found, mismatch)),
  ];
}

const leaveImport = (mismatch?: Mismatch, line?: Line): CertificateStep =>
  own({ ...line, owned: { imported: undefined, mismatch } });

/**
 * A package that this run adopts may be due too. The preview announced no such purchase, so only the certificate that
 * was held at the start is renewed.
 */
const renews = ({ inputs, olds, state }: CertificateContext): boolean =>
  olds.certificateId === state.owned.certificateId &&
  olds.certificatePem === state.observed.certificatePem &&
  !!renewalOf(olds, inputs).due &&
  !!currentRenewal(inputs, state).due;

async function keepOrReplace(context: CertificateContext, found: CertificatePackage, mismatch?: Mismatch) {
  const { state, inputs, before } = context;
  const id = found.certificateId;
  const allowed = inputs.allowRepurchase === id;
  const change = state.owned.waiting && !allowed ? undefined : mismatch;
  const abandoned = allowed && found.requested && faultOf(found, inputs.csrPem) !== undefined;
  const renewing = renews(context);

  if (!change && !abandoned && !renewing) return [leaveImport(), ...(await planToKeep(context, found))];
  if (before.owned.imported) return [leaveImport(change, warning(IMPORT_NEVER_BUYS))];
  if (asksAdoption(context)) return planAdoption(context);
  if (change && !allowed && !(renewing && inputs.changesWaitForRenewal)) {
    // An earlier order may have delivered since. That package is taken first, so that the refusal names its id.
    const following = await followOrder(context, deliveryOf(context, inputs.csrPem), { intent: "go-on" });
    const reason = `Nothing was ordered: the changed ${change} needs a new certificate, at a new charge. To buy it now, set allowRepurchase: "${id}". To use it from the next renewal, set changesWaitForRenewal: true. Otherwise restore ${change}.`;
    return [...following.filter(({ kind }) => kind === "own"), refuse(reason)];
  }
  const verb = renewing ? `Renews the certificate that expires on ${state.observed.expirationDate} with` : "Orders";
  const back = await planGoingBack(context, state.owned.earlierIds);
  return back ? [back] : planPurchase(context, verb);
}

/** Sees the current package through to its certificate. */
async function planToKeep(context: CertificateContext, found: CertificatePackage): Promise<CertificateStep[]> {
  const { state, inputs, olds, known } = context;
  const { owned, observed } = state;
  if (!known("product", "csrPem")) return describeUnknownChange(context);
  const steps = await followSavedOrder(context, "unwanted");
  if (owned.waiting) steps.push(await describeWaiting(context));
  if (isReissuing(state)) steps.push(note(`Follows the reissue of the certificate ${found.certificateId}.`));
  else if (olds.certificatePem && olds.certificatePem !== observed.certificatePem)
    steps.push(note(`Takes the certificate that is valid until ${observed.expirationDate}.`));
  if (known("contactProfileId", "validationZone", "validationMethod"))
    steps.push(...(await planIssuance(context, found)));
  // In a create, check had no certificate whose expiry it could warn of. So the plan warns.
  if (!olds.certificatePem) steps.push(...renewalWarnings(inputs, state).map(warning));
  // The preview has the warning. A refusal there would also stop the renewal of the stack's other certificates.
  if (isIssued(found) && currentRenewal(inputs, state).overdue) steps.push(refuse(reissueOrBuy(observed), {}));
  return steps;
}

async function describeWaiting(context: CertificateContext) {
  const { inputs, changed } = context;
  const { owned, observed } = context.state;
  // A misspelt product must not come to light only at the renewal.
  const product = inputs.product !== undefined && changed("product") && (await productOnOffer(context, inputs.product));
  if (isRefused(product)) return product;
  const says = `Keeps the present certificate. The changed ${owned.waiting} is used at the next renewal.`;
  return observed.certificatePem && renewalOf(observed, inputs).windowDays === undefined
    ? warning(`${says} None is planned: set renewByPurchase: true for that.`)
    : note(says);
}

async function describeUnknownChange(context: CertificateContext) {
  const { inputs, known } = context;
  const { owned } = context.state;
  if (inputs.allowRepurchase === owned.certificateId || !known("allowRepurchase")) {
    const { refusals, line } = await quoteOrder(context, "If the CSR or product turns out to change, orders");
    return [...refusals, line, ...describeSpent(context, owned.rows)];
  }
  const unknown = `The ${known("csrPem") ? "product" : "CSR"} is not known yet. If it turns out to change,`;
  if (inputs.changesWaitForRenewal) return [note(`${unknown} it is used at the next renewal.`, { unknown: true })];
  return [
    warning(
      `${unknown} it needs the purchase of a new certificate, and \`pulumi up\` will refuse that. To allow it, set allowRepurchase: "${owned.certificateId}"; to wait for the next renewal, set changesWaitForRenewal: true.`,
    ),
  ];
}
