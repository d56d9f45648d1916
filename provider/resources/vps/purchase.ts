import { ALIAS_HINT, Context } from "../../framework/resource/context";
import { note, refuse } from "../../framework/resource/steps";
import { spellings } from "../../orders/catalogue";
import { Delivery } from "../../orders/follow";
import { waitForOpenOrders } from "../../orders/open-orders";
import { orderStep } from "../../orders/order";
import { vpsLists } from "./catalogue";
import { Outputs, Owned, VpsContext, VpsState, VpsStep } from "./fields";
import { quoteOrder } from "./quote";
import { orderedSpecs } from "./specs";

/** Hostnames are unique, and none is ordered while a server has it. */
export const deliveryOf = (
  context: Context<VpsState>,
  hostname = context.state.owned.order?.body.hostname,
): Delivery<Owned, Outputs> => ({
  kind: "vps",
  name: hostname,
  label: `the server ${hostname}`,
  adoption: (id) => (id ? `set adoptId: "${id}"` : "set adoptId to the server's id"),
  find: async (since) =>
    (await context.shared(vpsLists).servers.since(since))
      .filter((server) => server.hostname === hostname)
      .map(({ vpsId }) => vpsId),
  take: (vpsId) => ({ owned: { vpsId }, seen: { vpsId } }),
});

export async function planOrder(context: VpsContext): Promise<VpsStep[]> {
  const { inputs } = context;
  const { owned } = context.state;
  const { hostname, sshKeyId, rootPassword, retryOrder, reinstallCount = 0 } = inputs;
  const { quote, image, refusals } = await quoteOrder(context);
  const { orders, servers } = await context.shared(vpsLists).account.since(context.since);
  const existing = servers.find((server) => server.hostname === hostname)?.vpsId;
  if (existing !== undefined)
    refusals.push(
      refuse(
        `Nothing was ordered: the server ${existing} already has the hostname ${hostname}. If it is yours, from an interrupted run, an earlier destroy or --replace, set adoptId: "${existing}"; otherwise choose another hostname. ${ALIAS_HINT}`,
      ),
    );
  if (refusals.length > 0) return refusals;
  const unpriced = "Orders a server whose price is not known yet; maxMonthlyPrice is held against it before the order.";
  if (!quote) return [note(unpriced, { cost: { per: "month" } })];
  const complete = context.known("customizations", "extraSoftware", "backupStorage", "uplinkSpeed", "ddosProtection");
  const says = quote.says + (complete ? "" : " Options that are not known yet come on top.");
  const cost = { euros: complete ? quote.monthly : undefined, per: "month" } as const;
  if (!image || hostname === undefined) return [note(says, { cost }), ...quote.warnings];

  const subject = deliveryOf(context, hostname);
  const body = { ...quote.options, imageId: image.id, hostname, sshKeyId };
  const order = orderStep<{ hostname: string }, Owned, Outputs>(subject, owned, {
    says,
    cost,
    retryOrder,
    order: { body, openBefore: orders.map(({ orderId }) => orderId) },
    first: {
      owned: {
        specs: { ...(await orderedSpecs(context, inputs)), image: [spellings(image)] },
        highestReinstall: Math.max(reinstallCount, owned.highestReinstall ?? 0),
        lastSet: { hostname, powerState: "running" },
      },
      seen: { monthlyPrice: quote.monthly, currentRootPassword: rootPassword },
    },
    send: ({ vps }) => vps.order({ ...body, rootPassword }),
  });
  return [...waitForOpenOrders(context, orders, subject), order, ...quote.warnings];
}
