// Which package a Certificate should hold: the present one, an adopted one, an earlier one, or a new one.
import { CertificatePackage } from "../../api/types";
import { Context } from "../../framework/context";
import { Refusal } from "../../framework/lifecycle";
import { warning } from "../../framework/plan";
import { isIssued } from "../../x509/certificate";
import { describeUnknownChange, describeWaiting, mayWait, refuseChange } from "./changes";
import { CertificateState, CertificateStep, CertificateWanted, Inputs, inputs as schema } from "./fields";
import { faultOf, observe, planIssuance } from "./issuance";
import { mismatchOf } from "./packages";
import { followCertificateOrder, planPurchase } from "./purchase";
import { isReissuing } from "./reissue";
import { currentRenewal, reissueOrBuy, renewalOf, renewalWarnings } from "./renewal";
import { adopt, asksAdoption, goBack } from "./takeover";

const IMPORT_NEVER_BUYS =
  "An import never buys, so the certificate stays as it is in this run, although its inputs ask for a new one.";

/** Reads the current package, and notes what it shows and whether a change is left waiting for its renewal. */
async function inspect(context: Context, { inputs, known }: CertificateWanted, state: CertificateState, id: string) {
  const found = await context.api.certificates.find(id);
  if (!found)
    throw new Refusal(
      `The certificate package ${id} is not in this account. Run \`pulumi refresh\` to drop it from state.`,
    );
  const given = { ...inputs, csrPem: inputs.csrPem ?? state.declared.csrPem };
  observe(found, state, given);
  const mismatch = await mismatchOf(context, inputs, state, found);
  if (known("product", "csrPem")) state.owned.waiting = mayWait(inputs, found) ? mismatch : undefined;
  if (state.owned.waiting) observe(found, state, given);
  return { found, mismatch };
}

/** Only what was due when the run began was announced. */
const renews = ({ inputs, olds }: CertificateWanted, state: CertificateState): boolean =>
  olds.certificateId === state.owned.certificateId &&
  olds.certificatePem === state.observed.certificatePem &&
  !!renewalOf(olds, inputs).due &&
  !!currentRenewal(inputs, state).due;

/** Sees the current package through to its certificate. */
async function planToKeep(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
  found: CertificatePackage,
): Promise<CertificateStep[]> {
  const { owned } = state;
  if (!wanted.known("product", "csrPem")) return describeUnknownChange(context, wanted, state, found.certificateId);
  const steps = await followCertificateOrder(context, state, "unwanted", wanted.inputs);
  if (owned.certificateId !== found.certificateId) return steps;
  if (owned.waiting) steps.push(await describeWaiting(context, wanted, state, owned.waiting));
  if (isReissuing(state)) steps.push({ says: `Follows the reissue of the certificate ${found.certificateId}.` });
  else if (wanted.olds.certificatePem && wanted.olds.certificatePem !== state.observed.certificatePem)
    steps.push({ says: `Takes the certificate that is valid until ${state.observed.expirationDate}.` });
  if (wanted.known("contactProfileId", "validationZone", "validationMethod"))
    steps.push(...(await planIssuance(context, wanted, state, found)));
  // Check cannot warn of a certificate that only the create itself comes to know.
  if (context.applying && !wanted.olds.certificatePem)
    steps.push(...renewalWarnings(wanted.inputs, state).map(warning));
  // The preview only warns: a refusal there would also stop the renewal of the stack's other certificates.
  if (context.applying && isIssued(found) && currentRenewal(wanted.inputs, state).overdue)
    steps.push({ refusal: reissueOrBuy(state.observed) });
  return steps;
}

async function planFromPackage(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
  id: string,
): Promise<CertificateStep[]> {
  const { inputs } = wanted;
  const { owned } = state;
  const { found, mismatch } = await inspect(context, wanted, state, id);
  const reverted = await goBack(context, wanted, state, found);
  if (reverted) return reverted;

  const allowed = inputs.allowRepurchase === id;
  const change = owned.waiting && !allowed ? undefined : mismatch;
  const abandoned = allowed && found.requested && faultOf(found, inputs.csrPem) !== undefined;
  const renewing = renews(wanted, state);
  const { imported } = owned;
  Object.assign(owned, { imported: undefined, mismatch: imported ? change : undefined });

  if (!change && !abandoned && !renewing) return planToKeep(context, wanted, state, found);
  if (imported) return [warning(IMPORT_NEVER_BUYS)];
  if (asksAdoption(wanted, state)) return adopt(context, wanted, state);
  if (change && !allowed && !(renewing && inputs.changesWaitForRenewal)) {
    // A package that is already paid for comes first. The consent to buy must then name that one.
    await followCertificateOrder(context, state, "go-on", { csrPem: inputs.csrPem });
    return owned.certificateId === id ? [refuseChange(change, id)] : [];
  }
  const verb = renewing ? `Renews the certificate that expires on ${state.observed.expirationDate} with` : "Orders";
  return planPurchase(context, wanted, state, verb);
}

/** Whenever another package becomes the current one, the plan goes on from that one. */
async function planSteps(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
): Promise<CertificateStep[]> {
  const id = state.owned.certificateId;
  let steps: CertificateStep[];
  if (id !== undefined) steps = await planFromPackage(context, wanted, state, id);
  else if (asksAdoption(wanted, state)) steps = await adopt(context, wanted, state);
  else steps = await planPurchase(context, wanted, state, "Orders");
  return state.owned.certificateId === id ? steps : [...steps, ...(await planSteps(context, wanted, state))];
}

export async function plan(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
): Promise<CertificateStep[]> {
  const steps = await planSteps(context, wanted, state);
  const edited = (Object.keys(schema.shape) as (keyof Inputs)[]).some(wanted.changed);
  if (context.applying || edited || !renewalOf(wanted.olds, wanted.inputs).near) return steps;
  // A renewal that is stuck fails at its own update, so that the stack's other certificates can still be renewed.
  return steps.map((step) => (step.refusal ? warning(`This certificate's update will fail. ${step.refusal}`) : step));
}
