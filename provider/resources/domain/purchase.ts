import { hasFailed, isHeld, isUnfinished } from "../../api/domain-status";
import { ignoring } from "../../api/errors";
import { DomainDetails } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { isRefused, note, refuse, Refuse } from "../../framework/resource/steps";
import { Delivery } from "../../orders/follow";
import { waitForObstacle } from "../../orders/open-orders";
import { beginOrder } from "../../orders/place";
import { holdCeiling, isEuro, money } from "../../orders/prices";
import { Freshness } from "../../shared/freshness";
import { guardFor, tokenSpentBy } from "./delegation";
import { destination } from "./destination";
import { DomainContext, DomainState, DomainStep, Outputs, Owned } from "./fields";
import { hazardsOfKey } from "./keys";
import { checkLockBeforeOrder } from "./lock";
import { keyIn } from "./observe";
import { planForHeld } from "./ownership";
import { UNSEEN } from "./registry";
import { extensionOf, listingOf, yearly } from "./renewal";
import { planReferences } from "./settings";
import { planTransfer } from "./transfer";

export const deliveryOf = (
  { api, state: { owned } }: Context<DomainState>,
  name: string,
): Delivery<Owned, Outputs> => ({
  kind: "domain",
  name,
  label: `the domain ${name}`,
  adoption: () => "omit orderType",
  async find() {
    const domain = await api.domains.get(name).catch(ignoring("not-found"));
    // An earlier transfer may have left the domain as failed. So that counts against our order only if the API accepted
    // it.
    return isHeld(domain) ? [name] : domain && owned.order?.phase === "placed" && hasFailed(domain) ? "failed" : [];
  },
  take: (domain) => ({ owned: { domain } }),
});

const availabilityOf = sharedRead((api, name) => api.domains.availability(name));

interface Quote {
  /** Absent when the API gives no price, or one in another currency. */
  euros?: number;
  renewal?: number;
  premium?: true;
  description: string;
}

/** Holds an order against availability, the premium price and the ceiling. */
async function quoteOrder(context: DomainContext, name: string, freshness: Freshness): Promise<Quote | Refuse> {
  const { inputs: wanted } = context;
  const listed = await listingOf(context, name);
  if (!listed)
    return refuse(
      `mijn.host does not offer the extension .${extensionOf(name)}. Give a domain without subdomain; getDomainExtensions lists the extensions.`,
    );
  const { available, status, premiumPrice } = await context.shared(availabilityOf, name).get(freshness);
  const registers = wanted.orderType === "register";
  if (registers && !available)
    return refuse(`${name} is not available (${status}). Choose another, or set orderType: "transfer" if it is yours.`);
  if (!registers && available)
    return refuse(`${name} is not registered, so it cannot be transferred. Set orderType: "register".`);
  if (premiumPrice && registers && wanted.acceptPremiumPrice !== premiumPrice.register) {
    return refuse(
      `${name} is a premium domain: ${premiumPrice.register} ${premiumPrice.currency} to register and ${premiumPrice.renew} to renew. To accept that, set acceptPremiumPrice: ${premiumPrice.register}.`,
    );
  }
  const price = registers
    ? (premiumPrice?.register ?? listed.registerPrice)
    : (premiumPrice?.renew ?? listed.transferPrice);
  if (premiumPrice && !isEuro(premiumPrice.currency)) {
    const foreign = `${price} ${premiumPrice.currency}`;
    if (wanted.maxPrice !== undefined)
      return refuse(
        `${name} costs ${foreign}, and maxPrice is in euros, so it cannot be held. If you accept that price, omit maxPrice.`,
      );
    return { premium: true, description: `an estimated ${foreign}, without VAT` };
  }
  if (price === undefined && wanted.maxPrice !== undefined)
    return refuse(
      `The API gives no price for ${name}, so maxPrice cannot be held. Check the price in the control panel, and omit maxPrice.`,
    );
  const description =
    price === undefined ? "a price that the API does not give" : `an estimated ${money(price)}, without VAT`;
  return (
    holdCeiling("maxPrice", wanted.maxPrice, price ?? 0, name)[0] ?? {
      euros: price,
      renewal: premiumPrice?.renew ?? listed.renewPrice,
      premium: premiumPrice && true,
      description,
    }
  );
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

/** The key is registered only once the domain is there, and is checked again then. This check comes before the charge. */
async function hazardsOfOrderedKey(context: DomainContext, name: string, arePresent: boolean) {
  const { dnssec } = context.inputs;
  if (!dnssec?.enabled || !context.known("nameserverProfile")) return [];
  const hosts = await destination(context);
  return hazardsOfKey(context, name, { hosts: hosts ?? [], areOwn: !hosts, arePresent }, keyIn(dnssec));
}

export async function planOrder(context: DomainContext, domain: string): Promise<DomainStep[]> {
  const { inputs: wanted, known, api } = context;
  const { orderType: type, dnsTemplateId, retryOrder } = wanted;
  if (type === undefined || !known("acceptPremiumPrice"))
    return [note(`Orders ${domain} for a price that is not known yet.`, { cost: { per: "once" } })];
  const { existing, waits, place } = await beginOrder(context, deliveryOf(context, domain), () =>
    api.domains.find(domain),
  );
  if (isHeld(existing)) return [await planForHeld(context, domain, existing)];
  const obstacles = [...waits, ...waitForUnfinished(existing)];
  // Availability has a rate limit of its own, so it is not polled.
  const quote = await quoteOrder(context, domain, obstacles.length > 0 ? "any" : context.freshness);
  const references = [...(await planReferences(context, wanted)), ...(await checkLockBeforeOrder(context, domain))];
  if (
    dnsTemplateId !== undefined &&
    !(await api.templates.list()).some(({ templateId }) => templateId === dnsTemplateId)
  )
    references.push(
      refuse(`dnsTemplateId: this account has no DNS template ${dnsTemplateId}. Use a DnsTemplate's templateId.`),
    );
  if (isRefused(quote)) return [quote, ...references];
  const { nameserverProfile: nameserver, contacts: profile, acceptPremiumPrice, transferCode } = wanted;
  const body = { domain, type, nameserver, dnsTemplateId, profile, acceptPremiumPrice };
  const arrival =
    type === "transfer" ? await planTransfer(context, domain) : { steps: [], hazards: [], registry: UNSEEN };
  const keyHazards = await hazardsOfOrderedKey(context, domain, "stays" in arrival && arrival.stays === true);
  const guards = guardFor(context, [...arrival.hazards, ...keyHazards]);
  const sent = { contacts: profile, nameserverProfile: nameserver };
  const order = place<Owned["order"]["body"], Owned, Outputs>({
    says: `${type === "register" ? "Registers" : "Transfers"} ${domain} for ${quote.description}.`,
    cost: { euros: quote.euros, per: "once" },
    retryOrder,
    order: { body },
    first: {
      owned: {
        ...tokenSpentBy(context, guards),
        registry: arrival.registry,
        sent,
        renewalPrice: quote.renewal,
        premium: quote.premium,
      },
      seen: { price: quote.euros },
    },
    send: ({ domains }) => domains.order({ ...body, transferCode }),
  });
  const renews = note(
    `${domain} then renews every year${quote.renewal === undefined ? "" : `, now for ${money(quote.renewal)}`}.`,
    { cost: yearly(quote.renewal) },
  );
  return [
    ...references,
    ...guards,
    ...arrival.steps,
    ...obstacles,
    order,
    ...(wanted.autoRenew === false ? [] : [renews]),
  ];
}
