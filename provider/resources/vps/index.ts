import { randomUUID } from "node:crypto";
import { digits } from "../../dns/fields";
import { defineResource } from "../../framework/resource/lifecycle";
import { newState, outputsOf } from "../../framework/resource/state";
import { note, own, refuse, warning } from "../../framework/resource/steps";
import { isSpelt } from "../../orders/catalogue";
import { followOrder, refreshOrder } from "../../orders/follow";
import { orderClaims } from "../../orders/order";
import { readForImport, vpsLists } from "./catalogue";
import { inputs, outputs, Owned, VpsContext, VpsPlan, VpsStep } from "./fields";
import { deliveryOf, planOrder } from "./purchase";
import { planReinstall, runs } from "./reinstall";
import { describeNetworks, observe, planServer, waitWhileBusy } from "./server";
import { repeatedAddress, settingWrite } from "./settings";
import { isRespelt, planSpecs, uncheckedInputs } from "./specs";

const serverClaim = (id: string) => `the server ${id}`;

async function planAdoption(context: VpsContext): Promise<VpsStep[]> {
  const { adoptId, retryOrder, reinstallCount = 0 } = context.inputs;
  // An id that is not known may turn out to be none, and a cancelled server is billed again.
  if (adoptId === undefined)
    return [note("Adopts a server whose id is not known yet.", { unknown: true, cost: { per: "month" } })];
  const server = await context.api.vps.find(adoptId);
  if (!server)
    return [refuse(`This account has no server ${adoptId}. Correct adoptId, or remove it to order a new server.`)];
  const { owned } = context.state;
  // What was noted of a pending order need not hold for this server.
  const adopted = {
    vpsId: adoptId,
    specs: undefined,
    lastSet: { hostname: owned.lastSet?.hostname },
    mayBeCancelled: server.cancelled === undefined || undefined,
    highestReinstall: Math.max(reinstallCount, owned.highestReinstall ?? 0),
  };
  return [
    ...(await followOrder(context, deliveryOf(context), { intent: "adopt", adoptId, retryOrder })),
    own({ owned: adopted, says: `Adopts the server ${adoptId}.` }),
  ];
}

/** What was ordered cannot be edited while the order is pending. */
async function planPending(context: VpsContext, ordered: string): Promise<VpsStep[]> {
  const { hostname = ordered, retryOrder } = context.inputs;
  const steps = await followOrder(context, deliveryOf(context), { intent: "go-on", retryOrder });
  if (!steps.some(({ kind }) => kind === "wait")) return steps;
  const edited = `The order for ${ordered} is still pending. Restore hostname until it has delivered, or settle it with adoptId.`;
  return [
    ...steps,
    ...(hostname === ordered ? [] : [refuse(edited)]),
    ...(await planSpecs(context)),
    ...(await planReinstall(context)),
  ];
}

async function plan(context: VpsContext): Promise<VpsPlan> {
  const { vpsId, order } = context.state.owned;
  if (vpsId === undefined && context.given("adoptId")) return { steps: await planAdoption(context) };
  if (order) return { steps: await planPending(context, order.body.hostname) };
  if (vpsId === undefined) return { steps: await planOrder(context) };
  const server = await context.api.vps.find(vpsId);
  if (server) return planServer(context, server);
  return {
    steps: [refuse(`The server ${vpsId} is not in this account. Run \`pulumi refresh\` to drop it from state.`)],
  };
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "Vps",
  description:
    "A virtual private server. Creating one charges the account and waits for delivery. Changing an input never replaces the server.",
  onDelete: "Cancels the server. It stays, and is billed, until the end of its billing period.",
  idForm: "the API's server id.",
  example: { hostname: "web.example.com", product: "VPS S", image: "debian-12", sshKeyId: "1", maxMonthlyPrice: 15 },
  slow: true,
  inputs,
  outputs,

  validate: ({ inputs: { reverseDnsByAddress = [] }, given }) =>
    given("reverseDns") && given("reverseDnsByAddress")
      ? ["reverseDns and reverseDnsByAddress would undo each other. Give only one of them."]
      : repeatedAddress(reverseDnsByAddress),

  claims({ hostname, adoptId }, owned) {
    const id = owned.vpsId ?? adoptId;
    return [...(id ? [serverClaim(id)] : []), ...(hostname ? [`the hostname ${hostname}`] : []), ...orderClaims(owned)];
  },

  equivalent: (key, declared, { owned }) => isRespelt(key, declared, owned),
  reasonToPlan(declared, state) {
    if (state.observed.cancelled) return "drift";
    return uncheckedInputs(state).some((key) => declared[key] === undefined) ? "upkeep" : undefined;
  },
  plan,
  newId: () => `vps-${randomUUID()}`,

  async recall(context, { hostname, adoptId }) {
    const named = (await context.shared(vpsLists).servers.since()).filter((server) => server.hostname === hostname);
    const id = hostname === undefined ? adoptId : named.length === 1 ? named[0]?.vpsId : undefined;
    const server = id === undefined ? undefined : await context.api.vps.find(id);
    if (!server) return {};
    // Only state knows which of several addresses came first.
    const { vpsId, ipv4Addresses, ipv6Addresses } = observe(server, newState());
    return {
      vpsId,
      ...(ipv4Addresses.length === 1 && { ipv4Addresses, ipv4Address: ipv4Addresses[0] }),
      ...(ipv6Addresses.length === 1 && { ipv6Addresses, ipv6Address: ipv6Addresses[0] }),
    };
  },

  async read(context, isLookUp) {
    const { declared } = context.state;
    const owned = await refreshOrder(context, deliveryOf(context));
    if (owned.vpsId === undefined) return owned.order && { owned };
    const server = await context.api.vps.find(owned.vpsId);
    if (!server) return undefined;
    const { vpsId, productId } = server;
    const { image, product: [product] = [] } = owned.specs ?? {};
    const warnings = [
      image &&
        declared.image !== undefined &&
        runs(server, image) === false &&
        `The server ${vpsId} runs ${server.image[0]}, not the declared ${declared.image}. It is left as it is; raise reinstallCount to reinstall.`,
      server.cancelled &&
        `The server ${vpsId} is cancelled. The next \`pulumi up\` undoes that; remove the resource to let it end.`,
    ].flatMap((says) => (says ? warning(says) : []));
    const upgraded = productId !== undefined && /^\d+$/.test(product?.[0] ?? "") && !isSpelt(product, productId);
    const upgrade = upgraded && {
      owned: { specs: { ...owned.specs, product: [[productId]] } },
      seen: { product: productId },
    };
    const more = isLookUp ? await readForImport(context, server) : upgrade || undefined;
    return {
      owned: more?.owned,
      seen: { ...observe(server, context.state), ...more?.seen },
      warnings: [...warnings, ...describeNetworks(server)],
    };
  },

  identify: (id) => ({ id, declared: { adoptId: id }, owned: { vpsId: digits(id) } }),

  holdings(state) {
    const { vpsId, order } = state.owned;
    if (vpsId === undefined && !order) return [];
    const { cancelled, hostname, monthlyPrice } = outputsOf(state);
    const object = vpsId && serverClaim(vpsId);
    if (cancelled) return [{ object, says: `Forgets ${hostname}, which is cancelled already.` }];
    const says = `Cancels the server ${hostname}. It is billed until the end of its period, and then wiped.`;
    return [{ object, says, loses: true, saves: { euros: monthlyPrice, per: "month" } }];
  },

  async planDelete(context, [holding]) {
    const { owned } = context.state;
    const id = owned.vpsId;
    if (id === undefined) return followOrder(context, deliveryOf(context), { intent: "destroy" });
    const server = await context.api.vps.find(id);
    if (!server) return [];
    const says = `The server ${id} is cancelled. It stays, and is billed, until the end of its period; adoptId: "${id}" takes it back.`;
    if (server.cancelled ?? owned.lastSet?.cancelled) return [note(says)];
    const revived = `Nothing was cancelled: the server ${id} was cancelled at the last refresh, and no longer is. Run \`pulumi refresh\`, so that a review shows the loss.`;
    if (!holding?.loses) return [refuse(revived)];
    const what = `the cancellation of the server ${id}`;
    return [
      ...waitWhileBusy(server),
      settingWrite(context.state, "cancelled", true, what, ({ vps }) => vps.cancel(id)),
    ];
  },
});
