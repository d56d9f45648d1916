// Making a delivered server as declared.
import { isIPv4 } from "node:net";
import { MijnHostClient } from "../../api/client";
import { ignoring } from "../../api/errors";
import { VpsInstance } from "../../api/types";
import { describeChanges } from "../../framework/changes";
import { Context } from "../../framework/context";
import { warning } from "../../framework/plan";
import { outputsOf } from "../../framework/state";
import { isBackingUp } from "./backup";
import { Inputs, VpsState, VpsStep, VpsWanted } from "./fields";
import { planReinstall } from "./reinstall";
import { observeReverseDns, planReverseDnsByAddress, reverseNames } from "./reverse-dns";
import { settingWrite } from "./setting-write";
import { planSpecs } from "./specs";
import { forgetOmitted } from "./unchecked";

const ADDRESS_PATIENCE_MS = 30_000;

/** Notes the outputs that a server's details give. What they do not show keeps its known value. */
export function observe(server: VpsInstance, state: VpsState, wanted: Partial<Inputs> = {}): void {
  const known = { ...outputsOf(state), ...wanted };
  // The order of the API's list may vary, and the first address must not.
  const before = [...(known.ipv4Addresses ?? []), ...(known.ipv6Addresses ?? [])];
  const found = server.addresses.map(({ ip }) => ip);
  const all = found.length > 0 ? [...new Set([...before.filter((ip) => found.includes(ip)), ...found])] : before;
  const ipv4Addresses = all.filter((ip) => isIPv4(ip));
  const ipv6Addresses = all.filter((ip) => !isIPv4(ip));
  Object.assign(state.observed, {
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
  });
}

function planUndoCancel({ vpsId: id, cancelled }: VpsInstance, { owned, observed }: VpsState): VpsStep[] {
  if (cancelled !== undefined) owned.mayBeCancelled = undefined;
  if (!cancelled && !owned.mayBeCancelled) return [];
  const send = async ({ vps }: MijnHostClient) => {
    // When the details do not say, undoing a cancellation that is not there does no harm.
    await (cancelled ? vps.undoCancel(id) : vps.undoCancel(id).catch(ignoring("rejected")));
    owned.mayBeCancelled = undefined;
  };
  const says = `Undoes ${cancelled ? "the" : "any"} cancellation of the server ${id}, so that its billing continues.`;
  const cost = cancelled ? ({ euros: observed.monthlyPrice, per: "month" } as const) : undefined;
  return [{ says, cost, write: { what: `undoing the cancellation of the server ${id}`, send } }];
}

function planSettings(context: Context, server: VpsInstance, wanted: Partial<Inputs>, state: VpsState): VpsStep[] {
  const { vpsId: id, addresses } = server;
  const { assumed = {} } = state.owned;
  const reverses = reverseNames(server);
  const has = {
    hostname: server.hostname ?? assumed.hostname,
    reverseDns:
      reverses.length > 0
        ? (reverses.find((name) => name !== wanted.reverseDns) ?? wanted.reverseDns)
        : assumed.reverseDns,
    powerState: server.powerState ?? assumed.powerState,
  };
  const requests = {
    hostname: ({ vps }: MijnHostClient, name: string) => vps.setHostname(id, name),
    reverseDns: ({ vps }: MijnHostClient, reverse: string) =>
      vps.setReverseDns(
        id,
        addresses.map(({ ip }) => ({ ip, reverse })),
      ),
    powerState: ({ vps }: MijnHostClient, power: string) => (power === "running" ? vps.start(id) : vps.stop(id)),
  };
  return (["hostname", "reverseDns", "powerState"] as const).flatMap((key): VpsStep[] => {
    const value = wanted[key];
    if (value === undefined || has[key] === value) return [];
    if (key === "reverseDns" && addresses.length === 0)
      return [warning("reverseDns is not set, as the server shows no address.")];
    const write = settingWrite(state, key, value, `the ${key} ${value} of the server ${id}`, (api) =>
      requests[key](api, value),
    );
    // A shutdown takes as long as the server needs.
    return [
      ...describeChanges(context, [key], has, wanted),
      { write: { ...write, patienceMs: key === "powerState" ? Infinity : undefined } },
    ];
  });
}

function planReadiness(context: Context, server: VpsInstance, state: VpsState): VpsStep[] {
  const id = server.vpsId;
  const { observed } = state;
  // A backup has waits of its own, which say that nothing was wiped.
  if (!context.applying || isBackingUp(context, state)) return [];
  if (server.busy) return [{ wait: { what: `the server ${id} to finish its tasks` } }];
  const unreadable = [
    server.addresses.length === 0 && "an address",
    server.status === undefined && "the status",
  ].filter(Boolean);
  return [
    ...(observed.ipv4Address || observed.ipv6Address
      ? []
      : [{ wait: { what: `the address of the server ${id}`, patienceMs: ADDRESS_PATIENCE_MS } }]),
    ...(unreadable.length > 0
      ? [
          warning(
            `Cannot find ${unreadable.join(" or ")} in the details of the server ${id}; their keys are: ${server.keys.join(", ")}. Run \`mijnhost doctor\`, which proposes a responseMap, and then \`pulumi up --refresh\`.`,
          ),
        ]
      : []),
  ];
}

function orderOnlyWarnings({ changed, olds }: VpsWanted): VpsStep[] {
  return (["sshKeyId", "rootPassword"] as const)
    .filter((key) => olds.vpsId && changed(key))
    .map((key) =>
      warning(
        `${key} is used only when the server is ordered, so this change does nothing, even with a reinstall. Make the change on the server itself.`,
      ),
    );
}

export async function planServer(
  context: Context,
  wanted: VpsWanted,
  state: VpsState,
  server: VpsInstance,
): Promise<VpsStep[]> {
  observe(server, state, wanted.inputs);
  return [
    ...forgetOmitted(wanted, state.owned),
    ...(await planSpecs(context, wanted, state, server)),
    ...planReadiness(context, server, state),
    ...planUndoCancel(server, state),
    ...(await planReinstall(context, wanted, state, server)),
    ...planSettings(context, server, wanted.inputs, state),
    ...planReverseDnsByAddress(context, server, wanted.inputs, state),
    ...orderOnlyWarnings(wanted),
  ];
}
