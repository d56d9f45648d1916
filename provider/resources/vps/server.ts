// Making a delivered server as declared.
import { isIPv4 } from "node:net";
import { ignoring, isRefusal, messageOf, MijnHostError } from "../../api/errors";
import { VpsInstance } from "../../api/types";
import { Context } from "../../framework/lifecycle";
import { waitAWhile, waitFor } from "../../framework/wait";
import { readBack, writeUnlessDone } from "../../framework/writes";
import { spellings } from "../../orders/catalogue";
import { chooseImage } from "./catalogue";
import { reinstallNeedsImage } from "./consent";
import { Inputs, VpsDraft } from "./fields";

const ADDRESS_PATIENCE_MS = 30_000;

const reverseNames = ({ addresses }: VpsInstance) => addresses.flatMap(({ reverse }) => reverse ?? []);

/** The outputs that a server's details give. What they do not show keeps its saved value. */
export function observe(server: VpsInstance, saved: VpsDraft["values"]): VpsDraft["values"] {
  // The order of the API's list may vary, and the first address must not.
  const known = [...(saved.ipv4Addresses ?? []), ...(saved.ipv6Addresses ?? [])];
  const found = server.addresses.map(({ ip }) => ip);
  const all = found.length > 0 ? [...new Set([...known.filter((ip) => found.includes(ip)), ...found])] : known;
  const ipv4Addresses = all.filter((ip) => isIPv4(ip));
  const ipv6Addresses = all.filter((ip) => !isIPv4(ip));
  const reverses = reverseNames(server);
  // Different names are no value for the input, unless they show drift from a declared one.
  const mixed = !saved.reverseDns && new Set(reverses).size > 1;
  return {
    vpsId: server.vpsId,
    hostname: server.hostname ?? saved.hostname,
    status: server.status ?? "",
    cancelled: server.cancelled ?? false,
    powerState: server.powerState ?? saved.powerState,
    reverseDns: mixed ? saved.reverseDns : (reverses.find((name) => name !== saved.reverseDns) ?? saved.reverseDns),
    ipv4Addresses,
    ipv6Addresses,
    ipv4Address: ipv4Addresses[0] ?? "",
    ipv6Address: ipv6Addresses[0] ?? "",
  };
}

/** The settings that the server does not have. Where its details are silent, we go by what we last sent. */
export function unmetSettings(server: VpsInstance, wanted: Partial<Inputs>, sent: Partial<Inputs> = {}) {
  const reverses = reverseNames(server);
  const has = {
    hostname: [server.hostname ?? sent.hostname],
    powerState: [server.powerState ?? sent.powerState],
    reverseDns: reverses.length > 0 ? reverses : [sent.reverseDns],
  };
  return (["hostname", "reverseDns", "powerState"] as const).filter(
    (key) => wanted[key] !== undefined && has[key].some((value) => value !== wanted[key]),
  );
}

function idleServer(context: Context, id: string): Promise<VpsInstance> {
  return waitFor(context, `the server ${id} to finish its tasks`, async () => {
    const server = await context.api.vps.find(id);
    if (!server)
      throw new MijnHostError(`The server ${id} is not in this account. Run \`pulumi refresh\` to drop it from state.`);
    return server.busy ? undefined : server;
  });
}

export async function undoCancellation(context: Context, server: VpsInstance): Promise<void> {
  const { vps } = context.api;
  if (server.cancelled === false) return;
  // When the details do not say, undoing a cancellation that is not there does no harm.
  if (server.cancelled === undefined) return void (await vps.undoCancel(server.vpsId).catch(ignoring("rejected")));
  await writeUnlessDone(vps.undoCancel(server.vpsId), async () => !(await vps.get(server.vpsId)).cancelled);
  await readBack(
    context,
    `the server ${server.vpsId}`,
    () => vps.get(server.vpsId),
    ({ cancelled }) => (cancelled ? ["its cancellation"] : []),
  );
  context.log.notice(`The cancellation of the server ${server.vpsId} is undone, so its billing continues.`);
}

export async function reinstall(context: Context, wanted: Inputs, draft: VpsDraft, id: string): Promise<void> {
  if (wanted.image === undefined) throw reinstallNeedsImage();
  const image = await chooseImage(context.api, wanted.image);
  await idleServer(context, id);
  const record = (currentRootPassword: string | undefined) => {
    Object.assign(draft.values, { image: wanted.image, reinstallCount: wanted.reinstallCount, currentRootPassword });
    Object.assign(draft.memo, {
      highestReinstall: wanted.reinstallCount,
      spellings: { ...draft.memo.spellings, image: [spellings(image)] },
    });
  };
  try {
    record(await context.api.vps.reinstall(id, image.id));
  } catch (error) {
    if (isRefusal(error)) throw error;
    record(undefined);
    throw new MijnHostError(
      `It is unclear whether the server ${id} was reinstalled, and the request is not sent again. ${messageOf(error)} Check the control panel: ` +
        `if it was, reset the root password there; if not, set reinstallCount to ${wanted.reinstallCount + 1}.`,
    );
  }
  if (draft.values.currentRootPassword === undefined)
    context.log.warn("The API gave no new root password. Reset it in the control panel.");
}

async function applySetting(
  context: Context,
  server: VpsInstance,
  key: ReturnType<typeof unmetSettings>[number],
  value: string,
): Promise<void> {
  const { vps } = context.api;
  const id = server.vpsId;
  if (key === "hostname") return vps.setHostname(id, value);
  if (key === "reverseDns")
    return vps.setReverseDns(
      id,
      server.addresses.map(({ ip }) => ({ ip, reverse: value })),
    );
  await writeUnlessDone(
    value === "running" ? vps.start(id) : vps.stop(id),
    async () => (await vps.get(id)).powerState === value,
  );
  if (server.powerState !== undefined)
    await waitFor(
      context,
      `the server ${id} to be ${value}`,
      async () => (await vps.get(id)).powerState === value || undefined,
    );
}

export async function convergeServer(context: Context, wanted: Inputs, draft: VpsDraft, id: string): Promise<void> {
  const { vps, pace } = context.api;
  let server = await idleServer(context, id);
  if (server.addresses.length === 0 && !draft.values.ipv4Address) {
    const addressed = async () => [await vps.get(id)].find(({ addresses }) => addresses.length > 0);
    server =
      (await waitAWhile(context, `the address of the server ${id}`, pace.scaled(ADDRESS_PATIENCE_MS), addressed)) ??
      server;
  }
  const unreadable = [
    server.addresses.length === 0 && "an address",
    server.status === undefined && "the status",
  ].filter(Boolean);
  if (unreadable.length > 0)
    context.log.warn(
      `Cannot find ${unreadable.join(" or ")} in the details of the server ${id}; their keys are: ${server.keys.join(", ")}.`,
    );
  if (server.cancelled) await undoCancellation(context, server);
  const unmet = unmetSettings(server, wanted, draft.memo.sent).filter(
    (key) => key !== "reverseDns" || server.addresses.length > 0,
  );
  for (const key of unmet) {
    await applySetting(context, server, key, wanted[key] as string);
    draft.memo.sent = { ...draft.memo.sent, [key]: wanted[key] };
  }
  if (unmet.length > 0 || server.cancelled) {
    server = await readBack(
      context,
      `the server ${id}`,
      () => vps.get(id),
      (found) => unmetSettings(found, wanted, draft.memo.sent).filter((key) => unmet.includes(key)),
    );
  }
  Object.assign(draft.values, observe(server, draft.values));
}
