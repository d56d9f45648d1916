// The settings of a server: its name, its power, and its reverse DNS as one name for all addresses or as a name for each.
import { MijnHostClient } from "../../api/client";
import { VpsInstance } from "../../api/types";
import { describeChanges } from "../../framework/resource/changes";
import { Frozen } from "../../framework/resource/field";
import { note, refuse, warning, write, Write } from "../../framework/resource/steps";
import { addressMeaning, Inputs, Owned, VpsContext, VpsState, VpsStep } from "./fields";

/** Where the server's details are silent, a setting is unknown from when it is sent until that is accepted. */
export function settingWrite<K extends keyof Owned["lastSet"]>(
  { owned }: VpsState,
  key: K,
  value: Owned["lastSet"][K],
  what: string,
  send: (api: MijnHostClient) => Promise<unknown>,
): Write<Owned> {
  // Both inputs set the same names, so a write of one ends what is known of the other.
  const stale = key.startsWith("reverseDns") && { reverseDns: undefined, reverseDnsByAddress: undefined };
  const set = (to: typeof value | undefined) => ({ owned: { lastSet: { ...owned.lastSet, ...stale, [key]: to } } });
  return write(what, { first: set(undefined), send: ({ api }) => send(api).then(() => set(value)) });
}

type ReverseNames = Frozen<NonNullable<Inputs["reverseDnsByAddress"]>>;

const isSame = (a: string, b: string) => addressMeaning(a) === addressMeaning(b);
const addressOf = ({ addresses }: VpsInstance, address: string) => addresses.find(({ ip }) => isSame(ip, address));
const nameIn = (listed: ReverseNames | undefined, ip: string) =>
  listed?.find(({ address }) => isSame(address, ip))?.name;

export const reverseNames = ({ addresses }: VpsInstance): string[] => addresses.flatMap(({ reverse }) => reverse ?? []);

export function repeatedAddress(listed: ReverseNames): string[] {
  const twice = listed.find((item) => listed.find(({ address }) => isSame(address, item.address)) !== item);
  return twice ? [`reverseDnsByAddress lists ${twice.address} twice. Keep one name for it.`] : [];
}

export function observeReverseDns(server: VpsInstance, known: Frozen<Partial<Inputs>>, wanted: Partial<Inputs>) {
  const reverses = reverseNames(server);
  // If the addresses have different names, reverseDns has no value. But if it is declared, a differing name shows as
  // drift.
  const mixed = !known.reverseDns && new Set(reverses).size > 1;
  const forAll = mixed ? undefined : (reverses.find((name) => name !== known.reverseDns) ?? known.reverseDns);
  const byAddress = known.reverseDnsByAddress?.map(({ address, name }) => ({
    address,
    name: addressOf(server, address)?.reverse ?? name,
  }));
  return {
    reverseDns: wanted.reverseDnsByAddress ? undefined : forAll,
    reverseDnsByAddress: wanted.reverseDns ? undefined : byAddress,
  };
}

function planReverseDnsByAddress({ inputs, state, isSecret }: VpsContext, server: VpsInstance): VpsStep[] {
  const { reverseDnsByAddress: wanted = [] } = inputs;
  const { vpsId: id, addresses } = server;
  const strange = wanted.find(({ address }) => !addressOf(server, address));
  if (strange) {
    const own = addresses.map(({ ip }) => ip).join(", ") || "none";
    const refusal = `reverseDnsByAddress lists ${strange.address}, which is not an address of the server ${id}. The API shows these: ${own}. Correct or remove that entry.`;
    return [refuse(refusal)];
  }
  const current = (ip: string) =>
    addressOf(server, ip)?.reverse ?? nameIn(state.owned.lastSet?.reverseDnsByAddress, ip);
  const changes = wanted.filter(({ address, name }) => current(address) !== name);
  if (changes.length === 0) return [];
  // The API may clear an address that is left out, so the names that stay are sent too.
  const names = addresses.flatMap(({ ip, reverse: before }) => {
    const reverse = nameIn(wanted, ip) ?? before;
    return reverse ? [{ ip, reverse }] : [];
  });
  const write = settingWrite(state, "reverseDnsByAddress", wanted, `the reverse DNS of the server ${id}`, ({ vps }) =>
    vps.setReverseDns(id, names),
  );
  const lines = isSecret("reverseDnsByAddress")
    ? ["~ reverseDnsByAddress [secret]"]
    : changes.map(({ address, name }) => `~ reverse DNS of ${address} ${current(address) || "(none)"} -> ${name}`);
  return [...lines.map((says) => note(says)), write];
}

export function planSettings(context: VpsContext, server: VpsInstance): VpsStep[] {
  const { inputs: wanted, state } = context;
  const { vpsId: id, addresses } = server;
  const { lastSet = {} } = state.owned;
  const reverses = reverseNames(server);
  const has = {
    hostname: server.hostname ?? lastSet.hostname,
    reverseDns:
      reverses.length > 0
        ? (reverses.find((name) => name !== wanted.reverseDns) ?? wanted.reverseDns)
        : lastSet.reverseDns,
    powerState: server.powerState ?? lastSet.powerState,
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
  const steps = (["hostname", "reverseDns", "powerState"] as const).flatMap((key): VpsStep[] => {
    const value = wanted[key];
    if (value === undefined || has[key] === value) return [];
    if (key === "reverseDns" && addresses.length === 0)
      return [warning("reverseDns is not set, as the server shows no address.")];
    const step = settingWrite(state, key, value, `the ${key} ${value} of the server ${id}`, (api) =>
      requests[key](api, value),
    );
    // A shutdown takes as long as the server needs.
    return [
      ...describeChanges(context, [key], has, wanted),
      { ...step, patienceMs: key === "powerState" ? Infinity : undefined },
    ];
  });
  return [...steps, ...planReverseDnsByAddress(context, server)];
}
