// Taking over a server: by its id, or by its hostname after lost state.
import { VpsInstance } from "../../api/types";
import { hostName } from "../../dns/fields";
import { ADOPT_ID_CAN_GO, whoseObject } from "../../framework/resource/already-exists";
import { isRefused, note, own, refuse, Refuse } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { deliveryOf } from "./delivery";
import { VpsContext, VpsStep } from "./fields";
import { spendVersion } from "./password";
import { differingSpecs } from "./specs";

function takeOver(context: VpsContext, { vpsId, cancelled }: VpsInstance, says: string): VpsStep {
  const { owned } = context.state;
  // What was noted of a pending order need not hold for this server.
  const adopted = {
    vpsId,
    specs: undefined,
    lastSet: { hostname: owned.lastSet?.hostname },
    mayBeCancelled: cancelled === undefined || undefined,
    ...spendVersion(context),
    highestReinstall: Math.max(context.inputs.reinstallCount ?? 0, owned.highestReinstall ?? 0),
  };
  return own({ owned: adopted, says, adopts: true });
}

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

export async function planAdoption(context: VpsContext): Promise<VpsStep[]> {
  const { adoptId, retryOrder } = context.inputs;
  // An id that is not known may turn out to be none, and a cancelled server is billed again.
  if (adoptId === undefined)
    return [note("Adopts a server whose id is not known yet.", { unknown: true, cost: { per: "month" } })];
  const server = await context.api.vps.find(adoptId);
  if (!server)
    return [refuse(`This account has no server ${adoptId}. Correct adoptId, or remove it to order a new server.`)];
  const following = await followOrder(context, deliveryOf(context), { intent: "adopt", adoptId, retryOrder });
  const stranger = refuseStranger(context, server);
  if (stranger) return [following.find(isRefused) ?? stranger];
  return [...following, takeOver(context, server, `Adopts the server ${adoptId}. ${ADOPT_ID_CAN_GO}`)];
}

/** For a create that finds a server with its hostname. */
export async function planForNamesake(context: VpsContext, ids: string[]): Promise<VpsStep[]> {
  const { api, inputs } = context;
  const servers = (await Promise.all(ids.map((id) => api.vps.find(id)))).flatMap((each) => each ?? []);
  const [server] = servers.toSorted((a, b) => Number(a.cancelled ?? false) - Number(b.cancelled ?? false));
  if (!server)
    return [
      refuse(
        `Nothing was ordered: a server with the hostname ${inputs.hostname} has just left the account. Run again.`,
      ),
    ];
  const { vpsId, cancelled } = server;
  const isSole = servers.length === 1;
  const others = servers
    .filter((each) => each !== server)
    .map((each) => `${each.vpsId}${each.cancelled ? " (cancelled)" : ""}`);
  const found = `the server ${vpsId} already has the hostname ${inputs.hostname}${cancelled ? ", and is cancelled" : ""}`;
  const otherwise = "For a new server, choose another hostname.";
  if (!api.recovers || !isSole) {
    const whose = whoseObject({ matches: isSole, adoption: `set adoptId: "${vpsId}"` });
    const more = isSole ? "" : ` The same hostname is on ${others.join(", ")}.`;
    return [refuse(`Nothing was ordered: ${found}.${more} ${whose} ${otherwise}`)];
  }
  // This comes before the server is in state, where a destroy would cancel it.
  const differing = await differingSpecs(context, server);
  if (differing.length > 0)
    return [
      refuse(
        `Nothing was adopted: ${found}, but its ${differing.join(" and ")} is not the declared one. Another stack may own it. If it is this stack's, declare it as it is. ${otherwise}`,
      ),
    ];
  return [takeOver(context, server, `Adopts the server ${vpsId}, which has the hostname ${inputs.hostname}.`)];
}
