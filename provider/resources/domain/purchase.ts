import { ignoring } from "../../api/errors";
import { asciiName } from "../../api/names";
import { DomainDetails } from "../../api/types";
import { ALIAS_HINT } from "../../framework/adoption";
import { Context, Refusal } from "../../framework/lifecycle";
import { Obstacle, refuseOpenOrders, waitForClearWay } from "../../orders/open-orders";
import { holdCeiling, money } from "../../orders/prices";
import { Goods, PendingOrder, placeOrder } from "../../orders/purchase";
import { DomainDraft, Inputs } from "./fields";
import { refuseUnknownReferences } from "./settings";
import { isHeld, isUnfinished } from "./status";

export function domainGoods({ api }: Context, name: string): Goods<DomainDetails> {
  return {
    kind: "domain",
    name,
    label: `the domain ${name}`,
    settleByHand: "run again",
    find: async () => [await api.domains.get(name).catch(ignoring("not-found"))].find(isHeld),
  };
}

export function refuseHeld(domain: DomainDetails | undefined): void {
  if (!isHeld(domain)) return;
  throw new Refusal(
    "orderType",
    `Nothing was ordered: ${domain.domain} is already in this account, perhaps from an interrupted run. Omit orderType to manage it. ${ALIAS_HINT}`,
  );
}

async function listPrice({ api }: Context, name: string, orderType: Inputs["orderType"]): Promise<number | undefined> {
  const extension = name.slice(name.indexOf(".") + 1);
  const row = (await api.domains.extensions(extension)).find(
    (each) => asciiName(each.extension).replace(/^\./, "") === extension,
  );
  if (!row)
    throw new Refusal(
      "domainName",
      `mijn.host does not offer the extension .${extension}. Give a domain without subdomain; getDomainExtensions lists the extensions.`,
    );
  return orderType === "transfer" ? row.transferPrice : row.registerPrice;
}

/** Holds an order against availability, the premium price and the ceiling. Returns its price, if the API gives one. */
export async function quoteOrder(context: Context, wanted: Partial<Inputs>, name: string): Promise<number | undefined> {
  const listed = await listPrice(context, name, wanted.orderType);
  const { available, status, premiumPrice } = await context.api.domains.availability(name);
  const registers = wanted.orderType === "register";
  if (registers && !available)
    throw new Refusal(
      "domainName",
      `${name} is not available (${status}). Choose another, or set orderType: "transfer" if it is yours.`,
    );
  if (!registers && available)
    throw new Refusal(
      "orderType",
      `${name} is not registered, so it cannot be transferred. Set orderType: "register".`,
    );
  if (premiumPrice && registers && wanted.acceptPremiumPrice !== premiumPrice.register) {
    throw new Refusal(
      "acceptPremiumPrice",
      `${name} is a premium domain: ${premiumPrice.register} ${premiumPrice.currency} to register and ${premiumPrice.renew} to renew. To accept that, set acceptPremiumPrice: ${premiumPrice.register}.`,
    );
  }
  const price = premiumPrice ? (registers ? premiumPrice.register : premiumPrice.renew) : listed;
  if (price === undefined && wanted.maxPrice !== undefined)
    throw new Refusal(
      "maxPrice",
      `The API gives no price for ${name}, so maxPrice cannot be held. Check the price in the control panel, and omit maxPrice.`,
    );
  holdCeiling("maxPrice", wanted.maxPrice, price ?? 0, name);
  return price;
}

export const describePrice = (price: number | undefined): string =>
  price === undefined ? "a price that the API does not give" : `an estimated ${money(price)}, without VAT`;

export async function orderDomain(
  context: Context,
  wanted: Inputs,
  draft: DomainDraft,
  type: "register" | "transfer",
): Promise<PendingOrder> {
  const { api } = context;
  const { domainName: domain, dnsTemplateId } = wanted;
  const goods = domainGoods(context, domain);
  const openBefore = await waitForClearWay(context, async () => {
    const orders = await api.orders.list();
    const existing = await api.domains.find(domain);
    refuseHeld(existing);
    refuseOpenOrders(api, orders, goods);
    if (existing && isUnfinished(existing))
      throw new Obstacle(
        `Nothing was ordered: an earlier order for ${domain} is not finished. Finish or remove it in the control panel, then run again.`,
      );
    return orders.map(({ orderId }) => orderId);
  });
  const price = await quoteOrder(context, wanted, domain);
  await refuseUnknownReferences(context, wanted);
  if (
    dnsTemplateId !== undefined &&
    !(await api.templates.list()).some(({ templateId }) => templateId === dnsTemplateId)
  ) {
    throw new Refusal(
      "dnsTemplateId",
      `Nothing was ordered: this account has no DNS template ${dnsTemplateId}. Use a DnsTemplate's templateId.`,
    );
  }
  const body = {
    domain,
    type,
    nameserver: wanted.nameserverProfile,
    dnsTemplateId,
    profile: wanted.contacts,
    acceptPremiumPrice: wanted.acceptPremiumPrice,
  };
  const order = await placeOrder(context, goods, draft, { body, retryOrder: wanted.retryOrder, openBefore }, () =>
    api.domains.order({ ...body, transferCode: wanted.transferCode }),
  );
  draft.values.price = price;
  return order;
}
