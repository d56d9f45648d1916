import { ALIAS_HINT } from "../../framework/adoption";
import { Context, Proposal, Refusal } from "../../framework/lifecycle";
import { VpsSummary } from "../../api/types";
import { refuseOpenOrders, waitForClearWay } from "../../orders/open-orders";
import { holdCeiling } from "../../orders/prices";
import { Goods, PendingOrder, placeOrder } from "../../orders/purchase";
import { checkCredentials, describeVpsPrice, quoteVps } from "../../orders/vps-quote";
import { chooseImage, rememberSpellings, sharedReads } from "./catalogue";
import { Inputs, VpsDraft } from "./fields";

export const orderedHostname = (order: PendingOrder): string => (order.body as { hostname: string }).hostname;

/** Delivers the server's id. Hostnames are unique, and none is ordered while a server has it. */
export function vpsGoods({ api }: Context, hostname: string): Goods<string> {
  return {
    kind: "vps",
    name: hostname,
    label: `the server ${hostname}`,
    settleByHand: "set adoptId to the server's id",
    find: async (_, since) =>
      (await sharedReads(api).servers.since(since)).find((server) => server.hostname === hostname)?.vpsId,
  };
}

export function refuseExisting(servers: VpsSummary[], hostname: string | undefined): void {
  const id = servers.find((server) => server.hostname === hostname)?.vpsId;
  if (id === undefined) return;
  throw new Refusal(
    "hostname",
    `Nothing was ordered: the server ${id} already has the hostname ${hostname}. If it is yours, from an interrupted run or an earlier destroy, set adoptId: "${id}"; otherwise choose another hostname. ${ALIAS_HINT}`,
  );
}

/** Holds what is known of an order against the catalogue and the ceiling. */
export async function quoteOrder(
  { api }: Context,
  { inputs: wanted, given }: Pick<Proposal<Inputs>, "inputs" | "given">,
) {
  const missing = (["hostname", "product", "image"] as const).find((key) => !given(key));
  if (missing)
    throw new Refusal(missing, `${missing} is required to order a server. To take over an existing one, set adoptId.`);
  const image = wanted.image === undefined ? undefined : await chooseImage(api, wanted.image);
  if (wanted.product === undefined) return undefined;
  const backupStorage = given("extraSoftware") && !wanted.extraSoftware ? undefined : wanted.backupStorage;
  const quote = quoteVps(
    await sharedReads(api).catalogue.since(),
    { ...wanted, product: wanted.product, backupStorage },
    image,
  );
  checkCredentials(quote.product, given("sshKeyId"), given("rootPassword"));
  holdCeiling("maxMonthlyPrice", wanted.maxMonthlyPrice, quote.regular, "at its regular monthly price, this server");
  return { ...quote, image };
}

export async function announceOrder(context: Context, proposal: Proposal<Inputs>): Promise<void> {
  const quote = await quoteOrder(context, proposal);
  if (!quote)
    return context.log.notice(
      "Orders a server whose price is not known yet; maxMonthlyPrice is held against it before the order.",
    );
  const partial = proposal.known("customizations", "extraSoftware", "backupStorage", "uplinkSpeed", "ddosProtection")
    ? ""
    : " Options that are not known yet come on top.";
  context.log.notice(describeVpsPrice(quote) + partial);
  quote.warnings.forEach(context.log.warn);
}

export async function orderServer(context: Context, wanted: Inputs, draft: VpsDraft): Promise<PendingOrder> {
  const { api } = context;
  const quote = await quoteOrder(context, { inputs: wanted, given: (key) => wanted[key] !== undefined });
  const { hostname, sshKeyId, rootPassword } = wanted;
  if (!quote?.image || hostname === undefined)
    throw new Refusal("product", "hostname, product and image are required to order a server.");
  const goods = vpsGoods(context, hostname);
  const openBefore = await waitForClearWay(context, async (since) => {
    const { orders, servers } = await sharedReads(api).account.since(since);
    refuseExisting(servers, hostname);
    refuseOpenOrders(api, orders, goods);
    return orders.map(({ orderId }) => orderId);
  });
  const memo = { highestReinstall: wanted.reinstallCount, sent: { hostname, powerState: "running" as const } };
  await rememberSpellings(api, wanted, memo);
  const body = { ...quote.options, imageId: quote.image.id, hostname, sshKeyId };
  const order = await placeOrder(context, goods, draft, { body, retryOrder: wanted.retryOrder, openBefore }, () =>
    api.vps.order({ ...body, rootPassword }),
  );
  draft.memo = { ...memo, order };
  draft.values = { ...wanted, orderId: order.orderId, monthlyPrice: quote.monthly, currentRootPassword: rootPassword };
  return order;
}
