// Making a delivered server as declared.
import { isIPv4 } from "node:net";
import { ignoring } from "../../api/errors";
import { VpsInstance } from "../../api/types";
import { outputsOf } from "../../framework/resource/state";
import { Note, wait, warning, write } from "../../framework/resource/steps";
import { backupOfThisUpdate } from "./backup";
import { Inputs, VpsContext, VpsPlan, VpsState, VpsStep } from "./fields";
import { planPasswordReset } from "./password";
import { planReinstall } from "./reinstall";
import { observeReverseDns, planSettings } from "./settings";
import { forgetOmitted, planSpecs } from "./specs";

const ADDRESS_PATIENCE_MS = 30_000;

/** The outputs that a server's details give. What they do not show keeps its known value. */
export function observe(server: VpsInstance, state: VpsState, wanted: Partial<Inputs> = {}) {
  const known = { ...outputsOf(state), ...wanted };
  // The order of the API's list may vary, and the first address must not.
  const before = [...(known.ipv4Addresses ?? []), ...(known.ipv6Addresses ?? [])];
  const found = server.addresses.map(({ ip }) => ip);
  const all =
    found.length > 0 || server.networks
      ? [...new Set([...before.filter((ip) => found.includes(ip)), ...found])]
      : before;
  const ipv4Addresses = all.filter((ip) => isIPv4(ip));
  const ipv6Addresses = all.filter((ip) => !isIPv4(ip));
  return {
    vpsId: server.vpsId,
    hostname: server.hostname ?? known.hostname,
    status: server.status ?? "",
    cancelled: server.cancelled ?? false,
    powerState: server.powerState ?? known.powerState,
    ...observeReverseDns(server, known, wanted),
    ipv4Addresses,
    ipv6Addresses,
    ipv4Address: ipv4Addresses[0] ?? "",
    ipv6Address: ipv6Addresses[0] ?? "",
  };
}

export function describeNetworks({ vpsId, networks = [], addresses }: VpsInstance): Note[] {
  const lacking = networks.filter((network) => !addresses.some(({ ip }) => isIPv4(ip) !== network.includes(":")));
  return lacking.map((network) =>
    warning(
      `The server ${vpsId} lists the network ${network} and no address in it, so ${network.includes(":") ? "ipv6Address" : "ipv4Address"} is empty. Look up the address on the server itself, and write it in your records.`,
    ),
  );
}

function planUndoCancel({ vpsId: id, cancelled }: VpsInstance, { owned, observed }: VpsState): VpsStep[] {
  if (!(cancelled ?? owned.mayBeCancelled)) return [];
  return [
    write(`undoing the cancellation of the server ${id}`, {
      says: `Undoes ${cancelled ? "the" : "any"} cancellation of the server ${id}, so that its billing continues.`,
      cost: cancelled ? { euros: observed.monthlyPrice, per: "month" } : undefined,
      first: { seen: { cancelled: false } },
      async send({ api: { vps } }) {
        // When the details do not say, undoing a cancellation that is not there does no harm.
        await (cancelled ? vps.undoCancel(id) : vps.undoCancel(id).catch(ignoring("rejected")));
        return { owned: { mayBeCancelled: undefined } };
      },
    }),
  ];
}

export const waitWhileBusy = ({ vpsId, busy }: VpsInstance): VpsStep[] =>
  busy ? [wait(`the server ${vpsId} to finish its tasks`)] : [];

function planReadiness(server: VpsInstance, hasAddress: boolean): VpsStep[] {
  const { vpsId: id, busy, addresses, status, keys } = server;
  if (busy) return waitWhileBusy(server);
  const unreadable = [addresses.length === 0 && "an address", status === undefined && "the status"].filter(Boolean);
  const says = `Cannot find ${unreadable.join(" or ")} in the details of the server ${id}; their keys are: ${keys.join(", ")}. Run \`mijnhost doctor\`, which proposes a responseMap, and then \`pulumi up --refresh\`.`;
  return [
    ...(hasAddress ? [] : [wait(`the address of the server ${id}`, { patienceMs: ADDRESS_PATIENCE_MS })]),
    ...(unreadable.length > 0 ? [warning(says)] : []),
  ];
}

function orderOnlyWarnings({ changed, olds }: VpsContext): VpsStep[] {
  return (["sshKeyId", "rootPassword"] as const)
    .filter((key) => olds.vpsId && changed(key))
    .map((key) =>
      warning(
        `${key} is used only when the server is ordered, so this change does nothing, even with a reinstall. Make the change on the server itself.`,
      ),
    );
}

export async function planServer(context: VpsContext, server: VpsInstance): Promise<VpsPlan> {
  const seen = observe(server, context.state, context.inputs);
  const backup = backupOfThisUpdate(context);
  const steps = [
    ...forgetOmitted(context),
    ...(await planSpecs(context, server)),
    // A backup has waits of its own, which say that nothing was wiped.
    ...(backup && !backup.finished ? [] : planReadiness(server, !!(seen.ipv4Address || seen.ipv6Address))),
    ...describeNetworks(server),
    ...planUndoCancel(server, context.state),
    ...(await planReinstall(context, server)),
    ...planPasswordReset(context, server.vpsId),
    ...planSettings(context, server),
    ...orderOnlyWarnings(context),
  ];
  return { seen, steps };
}
