// Which package a Certificate should hold: the present one, an adopted one, an earlier one, or a new one.
import { CertificatePackage } from "../../api/types";
import { Context } from "../../framework/context";
import { Refusal } from "../../framework/lifecycle";
import { warning } from "../../framework/plan";
import { isSpelt } from "../../orders/catalogue";
import { isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { CertificateState, CertificateStep, CertificateWanted, Inputs } from "./fields";
import { faultOf, observe, planIssuance } from "./issuance";
import { certificateShop, isHeldByAnother, mismatchOf, productOf, serves } from "./packages";
import { followCertificateOrder, planOrder, priceStep, takePackage } from "./purchase";
import { renewalOf } from "./renewal";
import { describeStaleRows } from "./validation";

export const renewalDue = ({ renewBeforeDays }: Partial<Inputs>, { owned, observed }: CertificateState): boolean =>
  owned.issuedId === owned.certificateId && renewalOf(observed, renewBeforeDays).due;

async function currentPackage(
  context: Context,
  { inputs }: CertificateWanted,
  state: CertificateState,
  id: string,
): Promise<CertificatePackage> {
  const found = await context.api.certificates.find(id);
  if (!found)
    throw new Refusal(
      `The certificate package ${id} is not in this account. Run \`pulumi refresh\` to drop it from state.`,
    );
  observe(found, state, inputs.csrPem ?? state.declared.csrPem);
  return found;
}

function planForPackage(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
  found: CertificatePackage,
): CertificateStep[] {
  const settled = wanted.known("csrPem", "contactProfileId", "validationZone", "validationMethod");
  return settled ? planIssuance(context, wanted.inputs as Inputs, state, found) : [];
}

/** After a purchase that was reverted before its certificate was issued, the one in use carries on. */
async function goBack(
  context: Context,
  { inputs }: CertificateWanted,
  state: CertificateState,
  found: CertificatePackage,
): Promise<CertificateStep[] | undefined> {
  const { issuedId, order } = state.owned;
  const { csrPem, product, renewBeforeDays } = inputs;
  if (order || !issuedId || issuedId === found.certificateId || csrPem === undefined || product === undefined)
    return undefined;
  if (isIssued(found) && !faultOf(found, csrPem)) return undefined;
  const earlier = isHeldByAnother(context, issuedId) ? undefined : await context.api.certificates.find(issuedId);
  const spelt =
    earlier && serves(earlier, parseCsr(csrPem), renewBeforeDays) && (await productOf(context, earlier, product));
  if (!earlier || !spelt) return undefined;
  takePackage(state, issuedId, spelt);
  observe(earlier, state, csrPem);
  state.owned.csr = parseCsr(csrPem).fingerprint;
  return [
    warning(
      `Goes back to the package ${issuedId}, which still fits. The package ${found.certificateId} stays paid for; adoptId can use it later.`,
    ),
  ];
}

async function planAdoption(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
): Promise<CertificateStep[]> {
  const { adoptId, csrPem } = wanted.inputs;
  if (adoptId === undefined) return [{ says: "Adopts a certificate package whose id is not known yet." }];
  const found = await context.api.certificates.find(adoptId);
  if (!found)
    return [
      { refusal: `This account has no certificate package ${adoptId}. Correct adoptId, or remove it to order one.` },
    ];
  const mismatch = await mismatchOf(context, wanted.inputs, { ...state, owned: {} }, found);
  if (mismatch)
    return [
      {
        refusal: `The package ${adoptId} is not for this ${mismatch}. Correct ${mismatch} or adoptId, or omit ${mismatch}.`,
      },
    ];
  const stale = describeStaleRows(state);
  const { product } = wanted.inputs;
  takePackage(
    state,
    adoptId,
    (product === undefined ? undefined : await productOf(context, found, product)) ?? [found.productId],
  );
  state.owned.adoptedId = adoptId;
  observe(found, state, csrPem);
  const says = `Adopts the certificate package ${adoptId}${found.requested ? "" : ", and requests its certificate"}.`;
  return [{ says }, ...stale, ...planForPackage(context, wanted, state, found)];
}

/** Gets another package: by the saved order, or by a new one. */
async function planPurchase(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
  verb: string,
): Promise<CertificateStep[]> {
  const { owned } = state;
  const { product, durationYears } = wanted.inputs;
  const had = owned.certificateId;
  const steps = describeStaleRows(state);
  if (owned.order) await context.lock(context.shared(certificateShop).ordering);
  const body = owned.order?.body;
  steps.push(...(await followCertificateOrder(context, state, "go-on", wanted.inputs)));
  const edited =
    body &&
    ((product !== undefined && !isSpelt(body.product, product)) || (durationYears ?? body.duration) !== body.duration);
  if (edited && steps.some(({ wait }) => wait))
    return [
      {
        refusal:
          "An order is still pending for another product or duration. Restore them until it has delivered, or settle it with adoptId.",
      },
    ];
  if (!owned.order && owned.certificateId === had) steps.push(...(await planOrder(context, wanted, state, verb)));
  return owned.certificateId === had ? steps : [...steps, ...(await plan(context, wanted, state))];
}

export async function plan(
  context: Context,
  wanted: CertificateWanted,
  state: CertificateState,
): Promise<CertificateStep[]> {
  const { inputs, olds } = wanted;
  const { owned } = state;
  const id = owned.certificateId;
  const adopts =
    wanted.given("adoptId") && (inputs.adoptId === undefined || ![id, owned.adoptedId].includes(inputs.adoptId));
  if (id === undefined)
    return adopts ? planAdoption(context, wanted, state) : planPurchase(context, wanted, state, "Orders");

  const found = await currentPackage(context, wanted, state, id);
  const reverted = await goBack(context, wanted, state, found);
  if (reverted) return reverted;
  const mismatch = await mismatchOf(context, inputs, state, found);
  const allowed = inputs.allowRepurchase === id;
  // Only what was due when the run began was announced.
  const renews =
    olds.certificateId === id &&
    renewalOf(olds, inputs.renewBeforeDays).due &&
    renewalDue(inputs, state) &&
    olds.certificatePem === state.observed.certificatePem;
  const buys =
    mismatch !== undefined || renews || (allowed && found.requested && faultOf(found, inputs.csrPem) !== undefined);
  const { imported } = owned;
  Object.assign(owned, { imported: undefined, mismatch: imported ? mismatch : undefined });
  if (buys && imported)
    return [
      warning(
        "An import never buys, so the certificate stays as it is in this run, although its inputs ask for a new one.",
      ),
    ];
  if (buys && adopts) return planAdoption(context, wanted, state);
  if (mismatch && !allowed)
    return [
      {
        refusal: `Nothing was ordered: the changed ${mismatch} needs a new certificate, at a new charge. To buy it, set allowRepurchase: "${id}"; otherwise restore ${mismatch}.`,
      },
    ];
  if (buys)
    return planPurchase(
      context,
      wanted,
      state,
      renews ? `Renews the certificate that expires on ${found.expirationDate} with` : "Orders",
    );
  if (!wanted.known("product", "csrPem"))
    return allowed
      ? [
          await priceStep(context, wanted, "If the CSR or product turns out to change, orders"),
          ...describeStaleRows(state),
        ]
      : [];
  const leftOver = await followCertificateOrder(context, state, "unwanted", inputs);
  return [
    ...leftOver,
    ...(owned.certificateId === id
      ? planForPackage(context, wanted, state, found)
      : await plan(context, wanted, state)),
  ];
}
