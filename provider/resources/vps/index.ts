import { randomUUID } from "node:crypto";
import { unlessUnrecognised } from "../../api/errors";
import { VpsInstance } from "../../api/types";
import { announceAdoption } from "../../framework/adoption";
import { Context, defineResource, Refusal, Review } from "../../framework/lifecycle";
import { writeUnlessDone } from "../../framework/writes";
import { isSpelt } from "../../orders/catalogue";
import { noteOrder } from "../../orders/open-orders";
import { asksRetry, deliveryToDestroy, followOrder, hasFailed, orderToResume } from "../../orders/purchase";
import { digits } from "../common-fields";
import { chooseImage, isRemembered, rememberSpellings, sharedReads } from "./catalogue";
import {
  isCatalogueKey,
  refuseOrderedChanges,
  reinstallNeedsImage,
  wantsReinstall,
  warnOfInstallOnly,
} from "./consent";
import { Inputs, inputs, Memo, outputs, VpsDraft } from "./fields";
import { announceOrder, orderedHostname, orderServer, refuseExisting, vpsGoods } from "./purchase";
import { convergeServer, observe, reinstall, undoCancellation, unmetSettings } from "./server";

const idClaim = (id: string) => `the server ${id}`;

async function serverToAdopt({ api }: Context, id: string): Promise<VpsInstance> {
  const server = await api.vps.find(id);
  if (!server)
    throw new Refusal(
      "adoptId",
      `This account has no server ${id}. Correct adoptId, or remove it to order a new server.`,
    );
  return server;
}

async function reviewCreate(context: Context, review: Review<Inputs>): Promise<void> {
  const { inputs: wanted } = review;
  if (!review.given("adoptId")) {
    await announceOrder(context, review);
    return refuseExisting(await sharedReads(context.api).servers.since(), wanted.hostname);
  }
  if (wanted.adoptId === undefined) return;
  const server = await serverToAdopt(context, wanted.adoptId);
  announceAdoption(context, idClaim(server.vpsId), [
    ...unmetSettings(server, wanted),
    ...(server.cancelled ? ["its cancellation, which is undone"] : []),
  ]);
}

/** Without state, a second order shows by a new retryOrder and no server of that name. */
async function ordersAgain(
  { api }: Context,
  { inputs: wanted, given }: Review<Inputs>,
  olds: Partial<Inputs>,
): Promise<boolean> {
  if (!asksRetry(wanted.retryOrder, olds.retryOrder) || given("adoptId")) return false;
  const servers = await unlessUnrecognised(sharedReads(api).servers.since());
  return !servers?.some(({ hostname }) => hostname === olds.hostname);
}

/** Ends with the server's id in the draft: by adoption, by the saved order, or by a new one. */
async function acquire(context: Context, wanted: Inputs, draft: VpsDraft): Promise<string> {
  if (wanted.adoptId !== undefined) {
    const server = await serverToAdopt(context, wanted.adoptId);
    await undoCancellation(context, server);
    draft.values = { ...draft.values, ...wanted };
    draft.memo = { highestReinstall: wanted.reinstallCount, sent: draft.memo.sent };
    return server.vpsId;
  }
  const saved = draft.memo.order;
  const resumed =
    saved && (await orderToResume(context, vpsGoods(context, orderedHostname(saved)), saved, wanted.retryOrder));
  if (resumed) {
    await refuseOrderedChanges(context, draft, wanted);
    await wantsReinstall(context, draft, wanted, draft.memo.highestReinstall);
    if ((wanted.hostname ?? orderedHostname(resumed)) !== orderedHostname(resumed)) {
      throw new Refusal(
        "hostname",
        `The order for ${orderedHostname(resumed)} is still pending. Restore hostname until it has delivered, or settle it with adoptId.`,
      );
    }
  }
  const order = resumed ?? (await orderServer(context, wanted, draft));
  const id = await followOrder(context, vpsGoods(context, orderedHostname(order)), order);
  draft.memo.order = undefined;
  return id;
}

async function converge(context: Context, wanted: Inputs, draft: VpsDraft): Promise<void> {
  draft.id ||= `vps-${randomUUID()}`;
  const id = draft.values.vpsId || (await acquire(context, wanted, draft));
  draft.values.vpsId = id;
  await refuseOrderedChanges(context, draft, wanted);
  const highest = draft.memo.highestReinstall ?? wanted.highestReinstallCount;
  if (highest === undefined && wanted.reinstallCount > 0)
    context.log.warn(
      `The first reinstallCount after an import is only recorded. To reinstall, set it to ${wanted.reinstallCount + 1}.`,
    );
  if (await wantsReinstall(context, draft, wanted, highest)) await reinstall(context, wanted, draft, id);
  await convergeServer(context, wanted, draft, id);
  await rememberSpellings(context.api, wanted, draft.memo);
  draft.memo.highestReinstall = Math.max(highest ?? 0, wanted.reinstallCount);
}

export default defineResource<typeof inputs, typeof outputs, Memo>({
  kind: "Vps",
  description:
    "A virtual private server. Creating one charges the account and waits for delivery. No change of inputs replaces it.",
  onDelete: "Cancels the server. Billing runs to the end of the period.",
  idForm: "the API's server id.",
  example: { hostname: "web.example.com", product: "VPS S", image: "debian-12", sshKeyId: "1", maxMonthlyPrice: 15 },
  slow: true,
  inputs,
  outputs,

  claims: ({ hostname, adoptId }) => [
    ...(hostname ? [`the hostname ${hostname}`] : []),
    ...(adoptId ? [idClaim(adoptId)] : []),
  ],

  async review(context, review) {
    const { inputs: wanted, olds, given } = review;
    if (!olds) return reviewCreate(context, review);
    if (await ordersAgain(context, review, olds)) return announceOrder(context, review);
    const highest =
      olds.reinstallCount === undefined ? undefined : Math.max(olds.reinstallCount, olds.highestReinstallCount ?? 0);
    await refuseOrderedChanges(context, { values: olds }, wanted);
    if (await wantsReinstall(context, { values: olds }, wanted, highest)) {
      if (!given("image")) throw reinstallNeedsImage();
      if (wanted.image !== undefined) await chooseImage(context.api, wanted.image);
      context.log.notice(`Reinstalls the server with ${wanted.image ?? "its image"}, which wipes its disk.`);
    }
    warnOfInstallOnly(context, { values: olds }, wanted);
    return { highestReinstallCount: highest === wanted.reinstallCount ? undefined : highest };
  },

  equivalent: (key, wanted, { memo }) => isCatalogueKey(key) && isRemembered(memo, key, wanted[key]),

  outstanding(context, _, { memo: { order }, values }) {
    if (order) noteOrder(context.api, order.orderId, vpsGoods(context, orderedHostname(order)));
    return values.cancelled === true;
  },

  create: converge,
  update: converge,

  async read(context, { values, memo }) {
    if (memo.order)
      return (await hasFailed(context, vpsGoods(context, orderedHostname(memo.order)), memo.order)) ? undefined : {};
    const server = await context.api.vps.find(values.vpsId as string);
    if (!server) return undefined;
    const [image] = memo.spellings?.image ?? [];
    if (image && server.image.length > 0 && !server.image.some((name) => isSpelt(image, name))) {
      context.log.warn(
        `The server ${server.vpsId} runs ${server.image[0]}, not the declared ${values.image}. It is left as it is; raise reinstallCount to reinstall.`,
      );
    }
    if (server.cancelled)
      context.log.warn(
        `The server ${server.vpsId} is cancelled. The next \`pulumi up\` undoes that; remove the resource to let it end.`,
      );
    const [product] = memo.spellings?.product ?? [];
    const upgraded =
      product &&
      /^\d+$/.test(product[0] ?? "") &&
      server.productId !== undefined &&
      !isSpelt(product, server.productId);
    if (upgraded) memo.spellings = { ...memo.spellings, product: [[server.productId as string]] };
    return { ...observe(server, values), product: upgraded ? server.productId : values.product };
  },

  identify: (id) => ({ id, values: { vpsId: digits(id), adoptId: id }, memo: {} }),

  async delete(context, { values, memo: { order } }) {
    const { vps } = context.api;
    const id = order
      ? await deliveryToDestroy(context, vpsGoods(context, orderedHostname(order)), order)
      : values.vpsId;
    if (id === undefined) return;
    if (context.claims.has(idClaim(id)))
      return context.log.notice(`Leaves ${idClaim(id)} in place, as the program still declares it.`);
    const server = await vps.find(id);
    if (!server) return;
    if (!server.cancelled) await writeUnlessDone(vps.cancel(id), async () => (await vps.find(id))?.cancelled ?? false);
    context.log.notice(
      `The server ${id} is cancelled. It stays, and is billed, until the end of its period; adoptId: "${id}" takes it back.`,
    );
  },
});
