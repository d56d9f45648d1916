// Making a package current without buying one: by adoptId, or by going back to an earlier one.
import { ADOPT_ID_CAN_GO } from "../../framework/resource/already-exists";
import { note, own, refuse } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { fitOf, mayWait, takePackage } from "./current";
import { CertificateContext, CertificateStep } from "./fields";
import { isHeldByAnother, productOf, serves } from "./packages";
import { deliveryOf, followSavedOrder } from "./purchase";

export const asksAdoption = ({ given, inputs, state: { owned } }: CertificateContext): boolean =>
  given("adoptId") &&
  (inputs.adoptId === undefined || ![owned.certificateId, owned.adoptedId].includes(inputs.adoptId));

/**
 * A refusal saves nothing, so state may still hold an order whose package an earlier refusal has named. If allowRepurchase
 * gives that package up, it is taken first, as it would have been by a run that had got further.
 */
async function takeGivenUpDelivery(context: CertificateContext): Promise<CertificateStep | undefined> {
  const { allowRepurchase, csrPem } = context.inputs;
  if (allowRepurchase === undefined) return undefined;
  const [step] = await followOrder(context, deliveryOf(context, csrPem), { intent: "go-on" });
  return step?.kind === "own" && step.owned?.certificateId === allowRepurchase ? step : undefined;
}

export async function planAdoption(context: CertificateContext): Promise<CertificateStep[]> {
  const delivery = await takeGivenUpDelivery(context);
  if (delivery) return [delivery];
  const { inputs, state } = context;
  const { adoptId } = inputs;
  // An id that is not known may turn out to be none.
  if (adoptId === undefined)
    return [note("Adopts a certificate package whose id is not known yet.", { unknown: true, cost: { per: "once" } })];
  const found = await context.api.certificates.find(adoptId);
  if (!found)
    return [refuse(`This account has no certificate package ${adoptId}. Correct adoptId, or remove it to order one.`)];
  const { mismatch, product = [found.productId] } = await fitOf(context, inputs, {}, found);
  if (mismatch && !mayWait(inputs, found)) {
    const later = isIssued(found) ? ` To use ${mismatch} from the next renewal, set changesWaitForRenewal: true.` : "";
    return [
      refuse(
        `The package ${adoptId} is not for this ${mismatch}. Correct ${mismatch} or adoptId, or omit ${mismatch}.${later}`,
      ),
    ];
  }
  const { owned, seen } = takePackage(state, adoptId, product);
  const says = `Adopts the certificate package ${adoptId}${found.requested ? "" : ", and requests its certificate"}. ${ADOPT_ID_CAN_GO}`;
  return [
    ...(await followSavedOrder(context, "adopt")),
    own({ owned: { ...owned, adoptedId: adoptId }, seen, says, adopts: true }),
  ];
}

/** After a revert, a package that the resource held before may still serve. Going back to it costs nothing. */
export async function planGoingBack(
  context: CertificateContext,
  ids: readonly string[] = [],
): Promise<CertificateStep | undefined> {
  const { inputs, state, api } = context;
  const { csrPem, product } = inputs;
  if (state.owned.order || csrPem === undefined || product === undefined) return undefined;
  for (const id of ids.filter((each) => !isHeldByAnother(context, each) && !api.ignoreOrders.includes(each))) {
    const earlier = await api.certificates.find(id);
    const spelt = earlier && serves(earlier, parseCsr(csrPem), inputs) && (await productOf(context, earlier, product));
    const says = `Goes back to the package ${id}, which still fits. The package ${state.owned.certificateId} stays paid for; adoptId can use it later.`;
    if (spelt) return own({ ...takePackage(state, id, spelt), says, warns: true });
  }
  return undefined;
}
