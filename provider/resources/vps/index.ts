import { randomUUID } from "node:crypto";
import { ServerFact } from "../../facts/server";
import { claim } from "../../framework/program/claims";
import { remoteObject } from "../../framework/program/remote-object";
import { digits } from "../../framework/resource/input-types";
import { defineResource } from "../../framework/resource/lifecycle";
import { newState, outputsOf } from "../../framework/resource/state";
import { note, refuse, warning } from "../../framework/resource/steps";
import { isSpelt } from "../../orders/catalogue";
import { followOrder, refreshOrder } from "../../orders/follow";
import { orderFacts } from "../../orders/order";
import { readForImport, vpsLists } from "./catalogue";
import { deliveryOf } from "./delivery";
import { inputs, outputs, Owned } from "./fields";
import { migrations } from "./migrations";
import { plan } from "./plan";
import { runs } from "./reinstall";
import { describeNetworks, observe, waitWhileBusy } from "./server";
import { repeatedAddress, settingWrite } from "./settings";
import { isRespelt, uncheckedInputs } from "./specs";

const serverObject = (id: string) => ({ ...remoteObject("server", [id], `the server ${id}`), isPaid: true });
const hostnameObject = (hostname: string) => remoteObject("hostname", [hostname], `the hostname ${hostname}`);

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "Vps",
  description:
    "A virtual private server. Creating one charges the account and waits for delivery. Changing an input never replaces the server.",
  onDelete: "Cancels the server. It stays, and is billed, until the end of its billing period.",
  idForm: "the API's server id.",
  example: { hostname: "web.example.com", product: "VPS S", image: "debian-12", maxMonthlyPrice: 15 },
  slow: true,
  inputs,
  outputs,

  validate: ({ inputs: { reverseDnsByAddress = [] }, given }) =>
    given("reverseDns") && given("reverseDnsByAddress")
      ? ["reverseDns and reverseDnsByAddress would undo each other. Give only one of them."]
      : repeatedAddress(reverseDnsByAddress),

  facts({ hostname, adoptId, reinstallCount = 0 }, { owned }) {
    const id = owned.vpsId ?? adoptId;
    const { reinstalledAt, highestReinstall = Infinity } = owned;
    const willReinstall = reinstallCount > highestReinstall;
    return [
      ...(id ? [claim(serverObject(id))] : []),
      ...(hostname ? [claim(hostnameObject(hostname))] : []),
      ...(owned.vpsId ? [ServerFact.about(owned.vpsId, { reinstalledAt, willReinstall })] : []),
      ...orderFacts("vps", owned),
    ];
  },

  equivalent: (key, declared, { owned }) => isRespelt(key, declared, owned),
  reasonToPlan(declared, state) {
    if (state.observed.cancelled) return "drift";
    return uncheckedInputs(state).some((key) => declared[key] === undefined) ? "pending" : undefined;
  },
  plan,
  migrations,
  newId: () => `vps-${randomUUID()}`,

  async recall(context, { hostname, adoptId }) {
    const named = (await context.shared(vpsLists).servers.get()).filter((server) => server.hostname === hostname);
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
        `The server ${vpsId} runs ${server.image[0]}, not the declared ${declared.image}. It is left as it is. To wipe it and install that, raise reinstallCount.`,
      server.cancelled &&
        `The server ${vpsId} is cancelled${server.renewalDate ? `, and ends on ${server.renewalDate}` : ""}. To undo that, run \`pulumi up --refresh\`. To let it end, remove the resource, after \`pulumi state unprotect\` if it is protected.`,
    ].flatMap((says) => (says ? { ...warning(says), drift: true } : []));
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

  deleteEffects(state) {
    const { vpsId, order } = state.owned;
    if (vpsId === undefined && !order) return [];
    const { cancelled, hostname, monthlyPrice } = outputsOf(state);
    const object = vpsId ? serverObject(vpsId) : undefined;
    if (cancelled) return [{ object, says: `Forgets ${hostname}, which is cancelled already.` }];
    const says = `Cancels the server ${hostname}. It is billed until the end of its period, and then wiped.`;
    return [{ object, says, loses: true, saves: { euros: monthlyPrice, per: "month" } }];
  },

  async planDelete(context, [effect]) {
    const { owned } = context.state;
    const id = owned.vpsId;
    if (id === undefined) return followOrder(context, deliveryOf(context), { intent: "destroy" });
    const server = await context.api.vps.find(id);
    if (!server) return [];
    const says = `The server ${id} is cancelled. It stays, and is billed, until the end of its period; adoptId: "${id}" takes it back.`;
    if (server.cancelled ?? owned.lastSet?.cancelled) return [note(says)];
    const revived = `Nothing was cancelled: the server ${id} was cancelled at the last refresh, and no longer is. Run \`pulumi refresh\`, so that a review shows the loss.`;
    if (!effect?.loses) return [refuse(revived)];
    const what = `the cancellation of the server ${id}`;
    return [
      ...waitWhileBusy(server),
      settingWrite(context.state, "cancelled", true, what, ({ vps }) => vps.cancel(id)),
    ];
  },
});
