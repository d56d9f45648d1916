// Whether a Vps orders a server, adopts one, follows its order or has one, and the steps from there.
import { VpsInstance } from "../../api/types";
import { hostName } from "../../dns/fields";
import { ADOPT_ID_CAN_GO } from "../../framework/resource/context";
import { isRefused, note, own, refuse, Refuse } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { VpsContext, VpsPlan, VpsStep } from "./fields";
import { spendVersion } from "./password";
import { deliveryOf, planOrder } from "./purchase";
import { planReinstall } from "./reinstall";
import { planServer } from "./server";
import { planSpecs } from "./specs";

/** adoptId stays in a program that other stacks run too. Staging must not take production's server, and rename it. */
function refuseStranger({ inputs: { hostname }, before }: VpsContext, server: VpsInstance): Refuse | undefined {
  const ordered = before.owned.order?.body.hostname;
  // Where the API hides the hostname, adoptId is still the way out of an order of our own.
  const fits = server.hostname === undefined ? ordered !== undefined : [hostname, ordered].includes(server.hostname);
  if (hostname === undefined || fits) return undefined;
  const found =
    server.hostname === undefined
      ? `the API does not show whether the server ${server.vpsId} is ${hostname}`
      : `the server ${server.vpsId} is ${server.hostname}, not ${hostname}`;
  const firstRun = hostName.safeParse(server.hostname).success
    ? `with hostname: "${server.hostname}"`
    : "without hostname";
  return refuse(
    `Nothing was adopted: ${found}. If it is another stack's server, remove adoptId. If this stack should manage it, adopt it first ${firstRun}, and rename it in a later run.`,
  );
}

async function planAdoption(context: VpsContext): Promise<VpsStep[]> {
  const { adoptId, retryOrder, reinstallCount = 0 } = context.inputs;
  // An id that is not known may turn out to be none, and a cancelled server is billed again.
  if (adoptId === undefined)
    return [note("Adopts a server whose id is not known yet.", { unknown: true, cost: { per: "month" } })];
  const server = await context.api.vps.find(adoptId);
  if (!server)
    return [refuse(`This account has no server ${adoptId}. Correct adoptId, or remove it to order a new server.`)];
  const following = await followOrder(context, deliveryOf(context), { intent: "adopt", adoptId, retryOrder });
  const stranger = refuseStranger(context, server);
  if (stranger) return [following.find(isRefused) ?? stranger];
  const { owned } = context.state;
  // What was noted of a pending order need not hold for this server.
  const adopted = {
    vpsId: adoptId,
    specs: undefined,
    lastSet: { hostname: owned.lastSet?.hostname },
    mayBeCancelled: server.cancelled === undefined || undefined,
    ...spendVersion(context),
    highestReinstall: Math.max(reinstallCount, owned.highestReinstall ?? 0),
  };
  return [
    ...following,
    own({ owned: adopted, says: `Adopts the server ${adoptId}. ${ADOPT_ID_CAN_GO}`, adopts: true }),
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

export async function plan(context: VpsContext): Promise<VpsPlan> {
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
