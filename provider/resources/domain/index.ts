import { ignoring } from "../../api/errors";
import { DomainDetails } from "../../api/types";
import { parseHostName } from "../../dns/names";
import { announceAdoption } from "../../framework/adoption";
import { Context, defineResource, Refusal } from "../../framework/lifecycle";
import { waitFor } from "../../framework/wait";
import { readBack, writeUnlessDone } from "../../framework/writes";
import { noteOrder } from "../../orders/open-orders";
import { asksRetry, deliveryToDestroy, followOrder, hasFailed, orderToResume } from "../../orders/purchase";
import { DomainDraft, Inputs, inputs, Memo, outputs } from "./fields";
import { describePrice, domainGoods, orderDomain, quoteOrder, refuseHeld } from "./purchase";
import { applySettings, domainOutputs, observeSettings, unmetSettings } from "./settings";
import { isCancelled, isHeld, isTransferring } from "./status";

const claimOf = (name: string) => `the domain ${name}`;

function notHeld(name: string): Refusal {
  return new Refusal(
    "orderType",
    `${name} is not in this account. To get it, set orderType to "register" or "transfer"; if it has left, run \`pulumi refresh\`.`,
  );
}

async function heldDomain({ api }: Context, name: string): Promise<DomainDetails> {
  const domain = await api.domains.find(name);
  if (!isHeld(domain)) throw notHeld(name);
  return domain;
}

async function acquire(context: Context, wanted: Inputs, draft: DomainDraft): Promise<DomainDetails> {
  const goods = domainGoods(context, wanted.domainName);
  let order = await orderToResume(context, goods, draft.memo.order, wanted.retryOrder);
  if (order && (wanted.orderType ?? (order.body as { type: string }).type) !== (order.body as { type: string }).type) {
    throw new Refusal(
      "orderType",
      `An order for ${wanted.domainName} is still pending. Restore orderType until it has delivered.`,
    );
  }
  if (!order && !wanted.orderType) throw notHeld(wanted.domainName);
  order ??= await orderDomain(context, wanted, draft, wanted.orderType as "register" | "transfer");
  const domain = await followOrder(context, goods, order);
  draft.memo.order = undefined;
  return domain;
}

async function converge(context: Context, wanted: Inputs, draft: DomainDraft): Promise<void> {
  const { api, log } = context;
  const name = (draft.id = wanted.domainName);
  const orders = draft.memo.order !== undefined || (!draft.exists && wanted.orderType !== undefined);
  let domain = orders ? await acquire(context, wanted, draft) : await heldDomain(context, name);
  if (isTransferring(domain) && wanted.waitForTransfer) {
    domain = await waitFor(context, `the transfer of ${name}`, async () =>
      [await heldDomain(context, name)].find((found) => !isTransferring(found)),
    );
  }
  if (isTransferring(domain)) {
    log.notice(`The transfer of ${name} is under way. Once it is done, \`pulumi up --refresh\` applies the settings.`);
  } else {
    domain = await applySettings(context, domain, wanted);
    if (domain.managedDns && draft.values.price !== undefined) {
      await waitFor(context, `the zone of ${name}`, () =>
        api.dns.records(name).catch(ignoring("not-found", "dns-elsewhere")),
      );
    }
  }
  Object.assign(draft.values, domainOutputs(domain));
}

export default defineResource<typeof inputs, typeof outputs, Memo>({
  kind: "Domain",
  description: "A domain: registered, transferred in, or already held, and its settings at the registry.",
  onDelete: "Forgets the domain, which keeps renewing, unless `cancelOnDelete` is set.",
  idForm: "the domain name.",
  example: { domainName: "example.nl", orderType: "register", maxPrice: 15, tags: ["production"] },
  slow: true,
  inputs,
  outputs,

  claims: ({ domainName }) => (domainName === undefined ? [] : [claimOf(domainName)]),

  async review(context, { inputs: wanted, olds, given, known, changed }) {
    const name = wanted.domainName;
    // A replacement is checked again as a create.
    if (name === undefined || (olds && changed("domainName")) || !known("orderType", "acceptPremiumPrice")) return;
    const retried = asksRetry(wanted.retryOrder, olds?.retryOrder);
    if (olds && changed("autoRenew") && !wanted.autoRenew)
      context.log.notice(`Cancels ${name} at the end of its period.`);
    if (olds && !retried && !changed("locked") && !changed("forwarder")) return;
    const domain = await context.api.domains.find(name);
    if (!olds && given("orderType")) refuseHeld(domain);
    if (isHeld(domain)) {
      const unmet = isTransferring(domain) ? [] : await unmetSettings(context, domain, wanted);
      if (!olds) announceAdoption(context, name, unmet);
    } else if (!given("orderType")) {
      throw notHeld(name);
    } else if (!olds || retried) {
      context.log.notice(
        `${wanted.orderType === "register" ? "Registers" : "Transfers"} ${name} for ${describePrice(await quoteOrder(context, wanted, name))}.`,
      );
    }
  },

  outstanding(context, _, { id, memo: { order } }) {
    if (order) noteOrder(context.api, order.orderId, domainGoods(context, id));
    return false;
  },

  create: converge,
  update: converge,

  async read(context, { id, values, memo: { order } }) {
    if (order) return (await hasFailed(context, domainGoods(context, id), order)) ? undefined : {};
    const domain = await context.api.domains.find(id);
    if (!domain) return undefined;
    return {
      ...domainOutputs(domain),
      ...(isTransferring(domain) ? {} : await observeSettings(context, domain, values)),
    };
  },

  identify: (id) => ({ id: parseHostName(id), values: { domainName: parseHostName(id) }, memo: {} }),

  async delete(context, { id, values, memo: { order } }) {
    const { domains } = context.api;
    const domain = order ? await deliveryToDestroy(context, domainGoods(context, id), order) : await domains.find(id);
    if (!domain || context.claims.has(claimOf(id))) return;
    if (!values.cancelOnDelete && !isCancelled(domain)) {
      return context.log.notice(
        `${id} is no longer managed. It stays registered, and is billed again on ${domain.renewalDate ?? "its renewal date"}.`,
      );
    }
    const cancelled = async () => isCancelled(await domains.get(id));
    if (!isCancelled(domain)) await writeUnlessDone(domains.cancel(id), cancelled);
    await readBack(context, id, cancelled, (done) => (done ? [] : ["its cancellation"]));
    context.log.notice(`${id} is cancelled, and ends on ${domain.renewalDate ?? "its renewal date"}.`);
  },
});
