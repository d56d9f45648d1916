// How the server of an order is found.
import { Context } from "../../framework/resource/context";
import { Delivery } from "../../orders/follow";
import { Freshness } from "../../shared/freshness";
import { vpsLists } from "./catalogue";
import { Outputs, Owned, VpsState } from "./fields";

export async function serversNamed(
  context: Context,
  hostname: string | undefined,
  freshness: Freshness,
): Promise<string[]> {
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
