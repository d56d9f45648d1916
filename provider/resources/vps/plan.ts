// Whether a Vps orders a server, adopts one, follows its order or has one, and the steps from there.
import { refuse } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { planAdoption } from "./adoption";
import { deliveryOf } from "./delivery";
import { VpsContext, VpsPlan, VpsStep } from "./fields";
import { planOrder } from "./purchase";
import { planReinstall } from "./reinstall";
import { planServer } from "./server";
import { planSpecs } from "./specs";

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
