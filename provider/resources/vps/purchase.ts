import { MijnHostClient } from "../../api/client";
import { ALIAS_HINT } from "../../framework/by-alias";
import { Context } from "../../framework/context";
import { Refusals } from "../../framework/lifecycle";
import { warning } from "../../framework/plan";
import { spellings } from "../../orders/catalogue";
import { Delivery, followOrder } from "../../orders/follow";
import { Intent } from "../../orders/machine";
import { waitForOpenOrders } from "../../orders/open-orders";
import { orderWrite } from "../../orders/order";
import { holdCeiling } from "../../orders/prices";
import { checkCredentials, describeVpsPrice, quoteVps } from "../../orders/vps-quote";
import { chooseImage, vpsLists } from "./catalogue";
import { VpsState, VpsStep, VpsWanted } from "./fields";
import { orderedSpecs } from "./specs";

/** Hostnames are unique, and none is ordered while a server has it. */
function deliveryOf(context: Context, hostname: string): Delivery<{ hostname: string }> {
  return {
    kind: "vps",
    name: hostname,
    label: `the server ${hostname}`,
    adoption: (id) => (id ? `set adoptId: "${id}"` : "set adoptId to the server's id"),
    find: async (_, since) =>
      (await context.shared(vpsLists).servers.since(since))
        .filter((server) => server.hostname === hostname)
        .map(({ vpsId }) => vpsId),
  };
}

/** Owns the server once the saved order has delivered it. */
export async function followVpsOrder(
  context: Context,
  state: VpsState,
  intent: Exclude<Intent, "retry">,
  retryOrder?: string,
): Promise<VpsStep[]> {
  const { owned, observed } = state;
  if (!owned.order) return [];
  const { delivered, steps } = await followOrder(
    context,
    deliveryOf(context, owned.order.body.hostname),
    state,
    intent,
    retryOrder,
  );
  if (delivered) owned.vpsId = observed.vpsId = delivered;
  return steps;
}

/** Holds what is known of an order against the catalogue and the ceiling. */
async function quoteOrder(context: Context, { inputs, given, known }: VpsWanted, refusals: Refusals) {
  for (const key of ["hostname", "product", "image"] as const)
    if (!given(key)) refusals.add(`${key} is required to order a server. To take over an existing one, set adoptId.`);
  if (given("reverseDnsByAddress"))
    refusals.add("A new server's addresses are not known yet. Remove reverseDnsByAddress until the server is there.");
  const image = inputs.image === undefined ? undefined : await chooseImage(context, inputs.image).catch(refusals.note);
  const backupStorage = known("extraSoftware") ? inputs.backupStorage : undefined;
  const quote = quoteVps(
    await context.shared(vpsLists).catalogue.since(),
    { ...inputs, backupStorage },
    image,
    refusals,
  );
  if (quote) {
    refusals.attempt(() => checkCredentials(quote.product, given("sshKeyId"), given("rootPassword")));
    refusals.attempt(() =>
      holdCeiling(
        "maxMonthlyPrice",
        inputs.maxMonthlyPrice,
        quote.regular,
        "at its regular monthly price, this server",
      ),
    );
  }
  return { quote, image };
}

export async function planOrder(context: Context, wanted: VpsWanted, state: VpsState): Promise<VpsStep[]> {
  const { inputs } = wanted;
  const { hostname, sshKeyId, rootPassword, retryOrder, reinstallCount = 0 } = inputs;
  const refusals = new Refusals();
  const { quote, image } = await quoteOrder(context, wanted, refusals);
  const { orders, servers } = await context.shared(vpsLists).account.since(context.since);
  const existing = servers.find((server) => server.hostname === hostname)?.vpsId;
  if (existing !== undefined)
    refusals.add(
      `Nothing was ordered: the server ${existing} already has the hostname ${hostname}. If it is yours, from an interrupted run or an earlier destroy, set adoptId: "${existing}"; otherwise choose another hostname. ${ALIAS_HINT}`,
    );
  refusals.throwAny();
  if (!quote)
    return [
      {
        says: "Orders a server whose price is not known yet; maxMonthlyPrice is held against it before the order.",
        cost: { per: "month" },
      },
    ];
  const complete = wanted.known("customizations", "extraSoftware", "backupStorage", "uplinkSpeed", "ddosProtection");
  const says = describeVpsPrice(quote) + (complete ? "" : " Options that are not known yet come on top.");
  const step: VpsStep = { says, cost: { euros: complete ? quote.monthly : undefined, per: "month" } };
  const warnings = quote.warnings.map(warning);
  if (!image || hostname === undefined) return [step, ...warnings];

  const subject = deliveryOf(context, hostname);
  const body = { ...quote.options, imageId: image.id, hostname, sshKeyId };
  const send = ({ vps }: MijnHostClient) => {
    Object.assign(state.observed, { monthlyPrice: quote.monthly, currentRootPassword: rootPassword });
    return vps.order({ ...body, rootPassword });
  };
  const write = orderWrite(
    context,
    subject,
    state,
    { body, retryOrder, openBefore: orders.map(({ orderId }) => orderId) },
    send,
  );
  const note = {
    ...write.note,
    specs: { ...(await orderedSpecs(context, inputs)), image: [spellings(image)] },
    highestReinstall: Math.max(reinstallCount, state.owned.highestReinstall ?? 0),
    assumed: { hostname, powerState: "running" as const },
  };
  return [
    ...waitForOpenOrders(context, orders, subject, state.owned),
    { ...step, write: { ...write, note } },
    ...warnings,
  ];
}
