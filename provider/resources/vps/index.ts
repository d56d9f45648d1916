import { randomUUID } from "node:crypto";
import { Context } from "../../framework/context";
import { defineResource, Refusal } from "../../framework/lifecycle";
import { newState } from "../../framework/state";
import { isSpelt } from "../../orders/catalogue";
import { orderClaims } from "../../orders/order";
import { digits } from "../common-fields";
import { vpsLists } from "./catalogue";
import { inputs, outputs, Owned, VpsState, VpsStep, VpsWanted } from "./fields";
import { observeForImport } from "./import";
import { followVpsOrder, planOrder } from "./purchase";
import { planReinstall, runs } from "./reinstall";
import { refuseRepeatedAddress } from "./reverse-dns";
import { observe, planServer } from "./server";
import { settingWrite } from "./setting-write";
import { isRespelt, planSpecs } from "./specs";
import { omitsUnchecked } from "./unchecked";

async function planAdoption(context: Context, wanted: VpsWanted, state: VpsState): Promise<VpsStep[]> {
  const { adoptId, reinstallCount = 0 } = wanted.inputs;
  if (adoptId === undefined) return [{ says: "Adopts a server whose id is not known yet.", unknown: true }];
  const server = await context.api.vps.find(adoptId);
  if (!server)
    return [{ refusal: `This account has no server ${adoptId}. Correct adoptId, or remove it to order a new server.` }];
  const { owned } = state;
  // What was noted of a pending order need not hold for this server.
  const assumed = { hostname: owned.assumed?.hostname };
  const highestReinstall = Math.max(reinstallCount, owned.highestReinstall ?? 0);
  Object.assign(owned, {
    vpsId: adoptId,
    order: undefined,
    specs: undefined,
    assumed,
    mayBeCancelled: true,
    highestReinstall,
  });
  return [{ says: `Adopts the server ${adoptId}.` }, ...(await planServer(context, wanted, state, server))];
}

/** What was ordered cannot be edited while the order is pending. */
async function planPending(context: Context, wanted: VpsWanted, state: VpsState, ordered: string): Promise<VpsStep[]> {
  const refusal = `The order for ${ordered} is still pending. Restore hostname until it has delivered, or settle it with adoptId.`;
  return [
    ...((wanted.inputs.hostname ?? ordered) === ordered ? [] : [{ refusal }]),
    ...(await planSpecs(context, wanted, state)),
    ...(await planReinstall(context, wanted, state)),
  ];
}

async function plan(context: Context, wanted: VpsWanted, state: VpsState): Promise<VpsStep[]> {
  const { owned } = state;
  if (owned.vpsId === undefined && wanted.given("adoptId")) return planAdoption(context, wanted, state);
  const steps = await followVpsOrder(context, state, "go-on", wanted.inputs.retryOrder);
  if (owned.order && steps.some(({ refusal }) => refusal)) return steps;
  if (owned.order) return [...steps, ...(await planPending(context, wanted, state, owned.order.body.hostname))];
  if (owned.vpsId === undefined) return [...steps, ...(await planOrder(context, wanted, state))];
  const server = await context.api.vps.find(owned.vpsId);
  if (server) return planServer(context, wanted, state, server);
  return [
    { refusal: `The server ${owned.vpsId} is not in this account. Run \`pulumi refresh\` to drop it from state.` },
  ];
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

  validate({ inputs: { reverseDnsByAddress = [] }, given }) {
    if (given("reverseDns") && given("reverseDnsByAddress"))
      throw new Refusal("reverseDns and reverseDnsByAddress would undo each other. Give only one of them.");
    refuseRepeatedAddress(reverseDnsByAddress);
  },

  claims({ hostname, adoptId }, owned) {
    const id = owned.vpsId ?? adoptId;
    return [
      ...(id ? [`the server ${id}`] : []),
      ...(hostname ? [`the hostname ${hostname}`] : []),
      ...orderClaims(owned),
    ];
  },

  equivalent: (key, declared, { owned }) => isRespelt(key, declared, owned),
  drifted: ({ observed }) => observed.cancelled === true,
  due: (declared, { owned }) => omitsUnchecked(declared, owned),
  plan,
  newId: () => `vps-${randomUUID()}`,

  async recall(context, { hostname, adoptId }) {
    const named = (await context.shared(vpsLists).servers.since()).filter((server) => server.hostname === hostname);
    const id = hostname === undefined ? adoptId : named.length === 1 ? named[0]?.vpsId : undefined;
    const server = id === undefined ? undefined : await context.api.vps.find(id);
    const state: VpsState = newState();
    if (server) observe(server, state);
    // Only state knows which of several addresses came first.
    const { vpsId, ipv4Addresses = [], ipv6Addresses = [] } = state.observed;
    return {
      vpsId,
      ...(ipv4Addresses.length === 1 && { ipv4Addresses, ipv4Address: ipv4Addresses[0] }),
      ...(ipv6Addresses.length === 1 && { ipv6Addresses, ipv6Address: ipv6Addresses[0] }),
    };
  },

  async read(context, state) {
    const { owned, observed, declared } = state;
    const isLookUp = Object.keys(observed).length === 0;
    await followVpsOrder(context, state, "refresh");
    if (owned.vpsId === undefined) return owned.order !== undefined;
    const server = await context.api.vps.find(owned.vpsId);
    if (!server) return false;
    const { image, product: [product] = [] } = owned.specs ?? {};
    if (image && declared.image !== undefined && runs(server, image) === false)
      context.log.warn(
        `The server ${server.vpsId} runs ${server.image[0]}, not the declared ${declared.image}. It is left as it is; raise reinstallCount to reinstall.`,
      );
    if (server.cancelled)
      context.log.warn(
        `The server ${server.vpsId} is cancelled. The next \`pulumi up\` undoes that; remove the resource to let it end.`,
      );
    const { productId } = server;
    if (productId !== undefined && /^\d+$/.test(product?.[0] ?? "") && !isSpelt(product, productId)) {
      owned.specs = { ...owned.specs, product: [[productId]] };
      observed.product = productId;
    }
    observe(server, state);
    if (isLookUp) await observeForImport(context, server, state);
    return true;
  },

  identify: (id) => ({ id, declared: { adoptId: id }, owned: { vpsId: digits(id) } }),

  async planDelete(context, state) {
    const steps = await followVpsOrder(context, state, "destroy");
    const id = state.owned.vpsId;
    const server = id === undefined ? undefined : await context.api.vps.find(id);
    if (id === undefined || !server) return steps;
    const says = `The server ${id} is cancelled. It stays, and is billed, until the end of its period; adoptId: "${id}" takes it back.`;
    if (server.cancelled ?? state.owned.assumed?.cancelled) return [{ says }];
    return [
      {
        write: settingWrite(state, "cancelled", true, `the cancellation of the server ${id}`, ({ vps }) =>
          vps.cancel(id),
        ),
      },
    ];
  },
});
