// Getting another package: by the saved order, or by a new one.
import { CertificatePackage } from "../../api/types";
import { describeSpent } from "../../dns/steps/validation";
import { refuseUnhosted } from "../../dns/steps/zones";
import { Context } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { isRefused, note, refuse } from "../../framework/resource/steps";
import { choose, isSpelt, spellings } from "../../orders/catalogue";
import { Delivery, followOrder, Instructions } from "../../orders/follow";
import { openOrders } from "../../orders/open-orders";
import { beginOrder } from "../../orders/place";
import { countsYears, holdCeiling, money, toCents } from "../../orders/prices";
import { parseCsr } from "../../x509/csr";
import { takePackage } from "./current";
import { CertificateContext, CertificateState, CertificateStep, OrderBody, Outputs, Owned } from "./fields";
import { describeApprover } from "./issuance";
import { planForCovered, planForLookalikes } from "./lookalikes";
import { certificateShop, couldBeFor, isHeldByAnother, listPackages } from "./packages";
import { checkBeforeOrder } from "./preflight";
import { describeYearlyCost } from "./renewal";

/** From this many packages, their list takes several requests. */
const LONG_LIST = 100;

const csrOf = (pem: string | undefined) => (pem === undefined ? undefined : parseCsr(pem));

/**
 * An order delivers the package of its product that was not there before. When the resource is being deleted
 * (`leaves`), its successor may hold that package already, so the packages of other resources count too.
 */
export function deliveryOf(
  context: Context<CertificateState>,
  csrPem?: string,
  leaves = false,
): Delivery<Owned, Outputs> {
  const { packagesBefore = [], body, orderId } = context.state.owned.order ?? {};
  const csr = csrOf(csrPem);
  return {
    kind: "certificate",
    label: `the certificate${csr ? ` of ${csr.hostNames.join(", ")}` : ""}`,
    adoption: (id) => (id ? `set adoptId: "${id}"` : "set adoptId to the package's id"),
    async find(freshness) {
      // While an order is listed as open it has not delivered, and that list is shorter than the list of packages.
      const orders = packagesBefore.length >= LONG_LIST ? await openOrders(context, freshness) : [];
      if (orders.some((order) => order.orderId === orderId && order.state === "open")) return [];
      const skips = (id: string) => packagesBefore.includes(id) || (!leaves && isHeldByAnother(context, id));
      // A killed run may have requested it already.
      const fits = (found: CertificatePackage) => couldBeFor(found, body?.productId ?? "", csr);
      return (await listPackages(context, freshness, skips, fits))
        .filter(fits)
        .map(({ certificateId }) => certificateId);
    },
    take: (id) => takePackage(context.state, id, body?.product ?? [], body?.price),
  };
}

export function followSavedOrder(
  context: CertificateContext,
  intent: Instructions["intent"],
): Promise<CertificateStep[]> {
  const { csrPem, retryOrder, adoptId } = context.inputs;
  return followOrder(context, deliveryOf(context, csrPem), { intent, retryOrder, adoptId });
}

export async function productOnOffer(context: Context, name: string) {
  const product = choose(await context.shared(certificateShop).products.get(), name, "product");
  if (isRefused(product) || countsYears(product.durationType)) return product;
  return refuse(
    `product: ${product.name} is sold by the period "${product.durationType}", and durationYears counts years. Choose another product, or buy this one in the control panel and set adoptId.`,
  );
}

const profileRead = sharedRead((api, id) => api.contacts.find(id));

/** Holds what is known of an order against the catalogue and the ceiling. The line gives its price, after `verb`. */
export async function quoteOrder(context: CertificateContext, verb: string) {
  const { inputs, given } = context;
  const { contactProfileId, durationYears: duration, product: name, maxPrice } = inputs;
  const refusals = (["product", "csrPem", "contactProfileId"] as const)
    .filter((key) => !given(key))
    .map((key) => refuse(`${key} is required to order a certificate. To take over an existing one, set adoptId.`));
  if (contactProfileId !== undefined && !(await context.shared(profileRead, contactProfileId).get()))
    refusals.push(
      refuse(
        `contactProfileId: this account has no contact profile ${contactProfileId}. Use a ContactProfile's profileId.`,
      ),
    );
  const product = name === undefined ? undefined : await productOnOffer(context, name);
  if (isRefused(product)) refusals.push(product);
  if (!product || isRefused(product) || duration === undefined) {
    const says = `${verb} a certificate whose price is not known yet; maxPrice is held against it before the order.`;
    return { refusals, line: note(says, { cost: { per: "once" } }) };
  }
  const { durationOptions: options } = product;
  const price = toCents(product.price * duration);
  if (options.length === 0 || options.includes(duration))
    refusals.push(...holdCeiling("maxPrice", maxPrice, price, "this certificate"));
  else
    refusals.push(
      refuse(
        `durationYears: ${product.name} is not offered for ${duration} years. Choose from: ${options.join(", ")}.`,
      ),
    );
  const says = `${verb} ${product.name} for ${duration} year${duration > 1 ? "s" : ""} at an estimated ${money(price)}, without VAT.${describeYearlyCost(price, inputs)}`;
  const body: OrderBody = { productId: product.id, duration, product: spellings(product), price };
  return { refusals, line: note(says, { cost: { euros: price, per: "once" } }), body };
}

async function planOrder(context: CertificateContext, verb: string): Promise<CertificateStep[]> {
  const { csrPem, validationZone, retryOrder } = context.inputs;
  const { owned } = context.state;
  const csr = csrOf(csrPem);
  // A package that is there already needs no quote: its price may have risen, or its product have left the catalogue.
  const covered = csr && owned.certificateId === undefined ? await planForCovered(context, csr) : undefined;
  if (covered && covered.kind !== "note") return [covered];
  const { refusals, line, body } = await quoteOrder(context, verb);
  if (refusals.length > 0) return refusals;
  const unhosted = await refuseUnhosted(context, validationZone);
  const checks = [...unhosted, ...(await checkBeforeOrder(context, body))];
  if (!body) return [line, ...checks];

  const { ordering, ids } = context.shared(certificateShop);
  const alike = (found: CertificatePackage) => couldBeFor(found, body.productId, csr);
  const { existing, waits, place } = await beginOrder(
    await context.lock(ordering),
    deliveryOf(context, csrPem),
    (freshness) => listPackages(context, freshness, (id) => id === owned.certificateId, alike),
  );
  const order = place<OrderBody, Owned, Outputs>({
    says: line.says,
    cost: line.cost,
    retryOrder,
    order: { body, packagesBefore: await ids.get() },
    send: ({ certificates }) => certificates.order(body.productId, body.duration),
  });
  return [
    ...checks,
    ...(covered ? [covered] : []),
    ...planForLookalikes(context, existing.filter(alike), csr),
    ...waits,
    order,
    ...(await describeApprover(context)),
  ];
}

export async function planPurchase(context: CertificateContext, verb: string): Promise<CertificateStep[]> {
  const { order, rows } = context.state.owned;
  if (!order) return [...(await planOrder(context, verb)), ...describeSpent(context, rows)];
  const locked = await context.lock(context.shared(certificateShop).ordering);
  const { product, durationYears = order.body.duration } = context.inputs;
  const steps = await followSavedOrder(locked, "go-on");
  const edited =
    (product !== undefined && !isSpelt(order.body.product, product)) || durationYears !== order.body.duration;
  const pending =
    "An order is still pending for another product or duration. Restore them until it has delivered, or settle it with adoptId.";
  return edited && steps.some(({ kind }) => kind === "wait")
    ? [refuse(pending)]
    : [...steps, ...describeSpent(context, rows)];
}
