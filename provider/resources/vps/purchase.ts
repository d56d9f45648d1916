import { ALIAS_HINT, Context } from "../../framework/resource/context";
import { note, refuse } from "../../framework/resource/steps";
import { spellings } from "../../orders/catalogue";
import { Delivery } from "../../orders/follow";
import { beginOrder } from "../../orders/place";
import { Freshness } from "../../shared/freshness";
import { vpsLists } from "./catalogue";
import { Outputs, Owned, VpsContext, VpsState, VpsStep } from "./fields";
import { randomPassword, spendVersion } from "./password";
import { quoteOrder } from "./quote";
import { orderedSpecs } from "./specs";

async function serversNamed(context: Context, hostname: string | undefined, freshness: Freshness): Promise<string[]> {
  const servers = await context.shared(vpsLists).servers.get(freshness);
  return servers.filter((server) => server.hostname === hostname).map(({ vpsId }) => vpsId);
}

/** Hostnames are unique, and none is ordered while a server has it. */
export const deliveryOf = (
  context: Context<VpsState>,
  hostname = context.state.owned.order?.body.hostname,
): Delivery<Owned, Outputs> => ({
  kind: "vps",
  name: hostname,
  label: `the server ${hostname}`,
  adoption: (id) => (id ? `set adoptId: "${id}"` : "set adoptId to the server's id"),
  find: (freshness) => serversNamed(context, hostname, freshness),
  take: (vpsId) => ({ owned: { vpsId }, seen: { vpsId } }),
});

export async function planOrder(context: VpsContext): Promise<VpsStep[]> {
  const { inputs } = context;
  const { owned } = context.state;
  const { hostname, sshKeyId, retryOrder, reinstallCount = 0 } = inputs;
  const { quote, image, refusals } = await quoteOrder(context);
  const delivery = deliveryOf(context, hostname);
  const {
    existing: namesakes,
    waits,
    place,
  } = await beginOrder(context, delivery, (freshness) => serversNamed(context, hostname, freshness));
  const [existing] = namesakes;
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

  const needsPassword = !quote.isManaged && !context.given("sshKeyId") && !context.given("rootPassword");
  const rootPassword = needsPassword ? randomPassword() : inputs.rootPassword;
  const body = { ...quote.options, imageId: image.id, hostname, sshKeyId };
  const order = place<{ hostname: string }, Owned, Outputs>({
    says,
    cost,
    retryOrder,
    order: { body },
    first: {
      owned: {
        specs: { ...(await orderedSpecs(context, inputs)), image: [spellings(image)] },
        highestReinstall: Math.max(reinstallCount, owned.highestReinstall ?? 0),
        ...spendVersion(context),
        lastSet: { hostname, powerState: "running" },
      },
      seen: { monthlyPrice: quote.monthly, currentRootPassword: rootPassword },
    },
    send: ({ vps }) => vps.order({ ...body, rootPassword }),
  });
  return [...waits, order, ...quote.warnings];
}
