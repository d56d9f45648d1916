import { ignoring } from "../../api/errors";
import { asciiName } from "../../api/names";
import { DomainDetails } from "../../api/types";
import { ALIAS_HINT } from "../../framework/by-alias";
import { Context } from "../../framework/context";
import { Refusal, Refusals } from "../../framework/lifecycle";
import { Delivery, followOrder } from "../../orders/follow";
import { Intent } from "../../orders/machine";
import { openOrders, waitForObstacle, waitForOpenOrders } from "../../orders/open-orders";
import { orderWrite } from "../../orders/order";
import { holdCeiling, isEuro, money } from "../../orders/prices";
import { DomainState, DomainStep, DomainWanted, Inputs } from "./fields";
import { planReferences } from "./settings";
import { hasFailed, isHeld, isUnfinished } from "./status";

function deliveryOf({ api }: Context, name: string): Delivery<object> {
  return {
    kind: "domain",
    name,
    label: `the domain ${name}`,
    adoption: () => "omit orderType",
    async find({ phase }) {
      const domain = await api.domains.get(name).catch(ignoring("not-found"));
      // Without an answer to our order, a failed domain may be what an earlier one left.
      return isHeld(domain) ? [name] : domain && phase === "placed" && hasFailed(domain) ? "failed" : [];
    },
  };
}

/** Owns the domain once the saved order has delivered it. */
export async function followDomainOrder(
  context: Context,
  name: string,
  state: DomainState,
  intent: Exclude<Intent, "retry">,
  retryOrder?: string,
): Promise<DomainStep[]> {
  const { delivered, steps } = await followOrder<object>(context, deliveryOf(context, name), state, intent, retryOrder);
  if (delivered) state.owned.domain = delivered;
  return steps;
}

async function listPrice({ api }: Context, name: string, orderType: Inputs["orderType"]): Promise<number | undefined> {
  const extension = name.slice(name.indexOf(".") + 1);
  const row = (await api.domains.extensions(extension)).find(
    (each) => asciiName(each.extension).replace(/^\./, "") === extension,
  );
  if (!row)
    throw new Refusal(
      `mijn.host does not offer the extension .${extension}. Give a domain without subdomain; getDomainExtensions lists the extensions.`,
    );
  return orderType === "transfer" ? row.transferPrice : row.registerPrice;
}

interface Quote {
  /** Absent when the API gives no price, or one in another currency. */
  euros?: number;
  description: string;
}

/** Holds an order against availability, the premium price and the ceiling. */
async function quoteOrder(context: Context, wanted: Partial<Inputs>, name: string): Promise<Quote> {
  const listed = await listPrice(context, name, wanted.orderType);
  const { available, status, premiumPrice } = await context.api.domains.availability(name);
  const registers = wanted.orderType === "register";
  if (registers && !available)
    throw new Refusal(
      `${name} is not available (${status}). Choose another, or set orderType: "transfer" if it is yours.`,
    );
  if (!registers && available)
    throw new Refusal(`${name} is not registered, so it cannot be transferred. Set orderType: "register".`);
  if (premiumPrice && registers && wanted.acceptPremiumPrice !== premiumPrice.register) {
    throw new Refusal(
      `${name} is a premium domain: ${premiumPrice.register} ${premiumPrice.currency} to register and ${premiumPrice.renew} to renew. To accept that, set acceptPremiumPrice: ${premiumPrice.register}.`,
    );
  }
  const price = premiumPrice ? (registers ? premiumPrice.register : premiumPrice.renew) : listed;
  if (premiumPrice && !isEuro(premiumPrice.currency)) {
    const foreign = `${price} ${premiumPrice.currency}`;
    if (wanted.maxPrice !== undefined)
      throw new Refusal(
        `${name} costs ${foreign}, and maxPrice is in euros, so it cannot be held. If you accept that price, omit maxPrice.`,
      );
    return { description: `an estimated ${foreign}, without VAT` };
  }
  if (price === undefined && wanted.maxPrice !== undefined)
    throw new Refusal(
      `The API gives no price for ${name}, so maxPrice cannot be held. Check the price in the control panel, and omit maxPrice.`,
    );
  holdCeiling("maxPrice", wanted.maxPrice, price ?? 0, name);
  return {
    euros: price,
    description:
      price === undefined ? "a price that the API does not give" : `an estimated ${money(price)}, without VAT`,
  };
}

function waitForUnfinished(existing: DomainDetails | undefined): DomainStep[] {
  if (!existing || !isUnfinished(existing)) return [];
  return [
    waitForObstacle(
      `An earlier order for ${existing.domain} is not finished.`,
      "Finish or remove it in the control panel, then run again.",
    ),
  ];
}

export async function planOrder(
  context: Context,
  { inputs: wanted, known }: DomainWanted,
  state: DomainState,
  domain: string,
): Promise<DomainStep[]> {
  const { api } = context;
  const { orderType: type, dnsTemplateId, retryOrder } = wanted;
  if (type === undefined || !known("acceptPremiumPrice"))
    return [{ says: `Orders ${domain} for a price that is not known yet.`, cost: { per: "once" } }];
  const orders = await openOrders(context);
  const existing = await api.domains.find(domain);
  if (isHeld(existing))
    return [
      {
        refusal: `Nothing was ordered: ${domain} is already in this account, perhaps from an interrupted run. Omit orderType to manage it. ${ALIAS_HINT}`,
      },
    ];
  const subject = deliveryOf(context, domain);
  const obstacles = [...waitForOpenOrders(context, orders, subject, state.owned), ...waitForUnfinished(existing)];
  // Availability has a rate limit of its own, so it is not polled.
  if (obstacles.length > 0 && context.applying) return obstacles;

  const refusals = new Refusals();
  const { euros: price, description } = (await quoteOrder(context, wanted, domain).catch(refusals.note)) ?? {};
  const references = await planReferences(context, wanted);
  refusals.add(...references.flatMap(({ refusal }) => refusal ?? []));
  if (
    dnsTemplateId !== undefined &&
    !(await api.templates.list()).some(({ templateId }) => templateId === dnsTemplateId)
  )
    refusals.add(`dnsTemplateId: this account has no DNS template ${dnsTemplateId}. Use a DnsTemplate's templateId.`);
  refusals.throwAny();
  const { nameserverProfile: nameserver, contacts: profile, acceptPremiumPrice, transferCode } = wanted;
  const body = { domain, type, nameserver, dnsTemplateId, profile, acceptPremiumPrice };
  const openBefore = orders.map(({ orderId }) => orderId);
  const write = orderWrite(context, subject, state, { body, retryOrder, openBefore }, ({ domains }) => {
    state.observed.price = price;
    return domains.order({ ...body, transferCode });
  });
  const says = `${type === "register" ? "Registers" : "Transfers"} ${domain} for ${description}.`;
  return [...references, ...obstacles, { says, cost: { euros: price, per: "once" }, write }];
}
