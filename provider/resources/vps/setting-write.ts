import { MijnHostClient } from "../../api/client";
import { Write } from "../../framework/plan";
import { Owned, VpsState } from "./fields";

/** Where the server's details are silent, a setting is unknown from when it is sent until that is accepted. */
export function settingWrite<K extends keyof Owned["assumed"]>(
  { owned }: VpsState,
  key: K,
  value: Owned["assumed"][K],
  what: string,
  send: (api: MijnHostClient) => Promise<unknown>,
): Write<Owned> {
  // Both inputs set the same names, so a write of one ends what is known of the other.
  const stale = key.startsWith("reverseDns") && { reverseDns: undefined, reverseDnsByAddress: undefined };
  return {
    what,
    note: { assumed: { ...owned.assumed, ...stale, [key]: undefined } },
    send: (api) => send(api).then(() => (owned.assumed = { ...owned.assumed, [key]: value })),
  };
}
