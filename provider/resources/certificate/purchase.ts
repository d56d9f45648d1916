import { Turn } from "../../api/sharing";
import { CertificatePackage } from "../../api/types";
import { isWithin } from "../../dns/names";
import { zoneWriter } from "../../dns/writer";
import { Context, Proposal, Refusal } from "../../framework/lifecycle";
import { choose, isSpelt, spellings } from "../../orders/catalogue";
import { refuseOpenOrders, waitForClearWay } from "../../orders/open-orders";
import { holdCeiling, money, toCents } from "../../orders/prices";
import { followOrder, Goods, orderToResume, PendingOrder, placeOrder } from "../../orders/purchase";
import { parseCsr } from "../../x509/csr";
import { CertificateDraft, Inputs } from "./fields";
import { desk, existingPackage, hasSameNames } from "./packages";

interface OrderBody {
  productId: string;
  duration: number;
  product: string[];
  price: number;
}

const bodyOf = (order: PendingOrder) => order.body as OrderBody;

/** Delivers the package of the ordered product that was not there before. */
export function certificateGoods({ api }: Context, csrPem: string | undefined): Goods<CertificatePackage> {
  const csr = csrPem === undefined ? undefined : parseCsr(csrPem);
  return {
    kind: "certificate",
    label: `the certificate${csr ? ` of ${csr.hostNames.join(", ")}` : ""}`,
    settleByHand: "set adoptId to the package's id",
    async find(order) {
      const { taken, inState } = desk(api);
      const fresh = await api.certificates.list([
        ...(order.packagesBefore ?? []),
        ...taken,
        ...inState,
        ...api.ignoreOrders,
      ]);
      // A killed run may have requested it already.
      return fresh.find(
        (found) =>
          found.productId === bodyOf(order).productId && (!found.requested || (csr && hasSameNames(found, csr))),
      );
    },
  };
}

/** Holds what is known of an order against the catalogue and the ceiling. */
export async function quoteOrder(
  { api }: Context,
  { inputs: wanted, given }: Pick<Proposal<Inputs>, "inputs" | "given">,
) {
  const missing = (["product", "csrPem", "contactProfileId"] as const).find((key) => !given(key));
  if (missing)
    throw new Refusal(
      missing,
      `${missing} is required to order a certificate. To take over an existing one, set adoptId.`,
    );
  if (wanted.contactProfileId !== undefined && !(await api.contacts.find(wanted.contactProfileId))) {
    throw new Refusal(
      "contactProfileId",
      `Nothing was ordered: this account has no contact profile ${wanted.contactProfileId}. Use a ContactProfile's profileId.`,
    );
  }
  if (wanted.product === undefined || wanted.durationYears === undefined) return undefined;
  const product = choose(await desk(api).products.since(), wanted.product, "product");
  if (product.durationOptions.length > 0 && !product.durationOptions.includes(wanted.durationYears)) {
    throw new Refusal(
      "durationYears",
      `${product.name} is not offered for ${wanted.durationYears} years. Choose from: ${product.durationOptions.join(", ")}.`,
    );
  }
  const price = toCents(product.price * wanted.durationYears);
  holdCeiling("maxPrice", wanted.maxPrice, price, "this certificate");
  const description = `${product.name} for ${wanted.durationYears} year${wanted.durationYears > 1 ? "s" : ""} at an estimated ${money(price)}, without VAT`;
  return { productId: product.id, duration: wanted.durationYears, product: spellings(product), price, description };
}

export function checkValidationZone({ validationZone, validationMethod, csrPem }: Partial<Inputs>): void {
  if (validationZone === undefined) return;
  if (validationMethod !== undefined && validationMethod !== "dns")
    throw new Refusal(
      "validationZone",
      `validationZone is for DNS validation, and validationMethod is ${validationMethod}. Remove one.`,
    );
  const outside =
    csrPem === undefined ? undefined : parseCsr(csrPem).hostNames.find((name) => !isWithin(name, validationZone));
  if (outside)
    throw new Refusal(
      "validationZone",
      `${outside} lies outside ${validationZone}. Correct validationZone, or omit it and place the records from validations yourself.`,
    );
}

function take(
  { api }: Context,
  draft: CertificateDraft,
  found: CertificatePackage,
  bought?: OrderBody,
): CertificatePackage {
  desk(api).taken.add(found.certificateId);
  Object.assign(draft.values, {
    certificateId: found.certificateId,
    certificateStatus: "",
    validations: [],
    price: bought?.price,
  });
  Object.assign(draft.memo, { order: undefined, csr: undefined, product: bought?.product ?? [found.productId] });
  return found;
}

export async function packageToAdopt({ api }: Context, id: string): Promise<CertificatePackage> {
  const found = await api.certificates.find(id);
  if (!found)
    throw new Refusal(
      "adoptId",
      `This account has no certificate package ${id}. Correct adoptId, or remove it to order one.`,
    );
  return found;
}

async function deliver(
  context: Context,
  wanted: Inputs,
  draft: CertificateDraft,
  order: PendingOrder,
): Promise<CertificatePackage> {
  return take(
    context,
    draft,
    await followOrder(context, certificateGoods(context, wanted.csrPem), order),
    bodyOf(order),
  );
}

async function buy(context: Context, wanted: Inputs, draft: CertificateDraft, turn: Turn): Promise<CertificatePackage> {
  const { api } = context;
  const quote = await quoteOrder(context, { inputs: wanted, given: (key) => wanted[key] !== undefined });
  if (!quote || wanted.csrPem === undefined)
    throw new Refusal("product", "product and csrPem are required to order a certificate.");
  if (wanted.validationZone !== undefined && !(await zoneWriter(api, wanted.validationZone).view())) {
    throw new Refusal(
      "validationZone",
      `Nothing was ordered: the domain ${wanted.validationZone} is not in this account. Correct validationZone, or omit it.`,
    );
  }
  const goods = certificateGoods(context, wanted.csrPem);
  const need = {
    ...quote,
    csr: parseCsr(wanted.csrPem),
    renewBeforeDays: wanted.renewBeforeDays,
    currentId: draft.values.certificateId,
  };
  const look = async () => {
    const orders = await api.orders.list();
    const packages = await api.certificates.list();
    const existing = existingPackage(api, packages, need);
    if (!existing) refuseOpenOrders(api, orders, goods);
    return {
      existing,
      openBefore: orders.map(({ orderId }) => orderId),
      packagesBefore: packages.map(({ certificateId }) => certificateId),
    };
  };
  const { existing, ...before } = await waitForClearWay(context, look, turn);
  if (existing) {
    context.log.notice(
      `Continues with the package ${existing.certificateId}, which is issued for this CSR, instead of buying another.`,
    );
    draft.values.orderId = undefined;
    return take(context, draft, existing);
  }
  const body: OrderBody = {
    productId: quote.productId,
    duration: quote.duration,
    product: quote.product,
    price: quote.price,
  };
  const order = await placeOrder(context, goods, draft, { body, retryOrder: wanted.retryOrder, ...before }, () =>
    api.certificates.order(body.productId, body.duration),
  );
  return deliver(context, wanted, draft, order);
}

/** Gets the draft a package: by adoption, by the saved order, or by a new one. */
export async function acquire(context: Context, wanted: Inputs, draft: CertificateDraft): Promise<CertificatePackage> {
  const { adoptId } = wanted;
  if (adoptId !== undefined && adoptId !== draft.memo.adoptedId && adoptId !== draft.values.certificateId) {
    const found = await packageToAdopt(context, adoptId);
    draft.memo.adoptedId = adoptId;
    return take(context, draft, found);
  }
  const turn = new Turn(desk(context.api).turns);
  try {
    await turn.take();
    const order = await orderToResume(
      context,
      certificateGoods(context, wanted.csrPem),
      draft.memo.order,
      wanted.retryOrder,
    );
    if (!order) return await buy(context, wanted, draft, turn);
    const { product, duration } = bodyOf(order);
    if ((wanted.product !== undefined && !isSpelt(product, wanted.product)) || wanted.durationYears !== duration) {
      throw new Refusal(
        "product",
        "An order is still pending for another product or duration. Restore them until it has delivered, or settle it with adoptId.",
      );
    }
    return await deliver(context, wanted, draft, order);
  } finally {
    turn.end();
  }
}
