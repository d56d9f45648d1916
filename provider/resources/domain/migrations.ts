import { only } from "../../framework/resource/field";
import { Migrations } from "../../framework/resource/migrations";
import { orderFromVersion1 } from "../../orders/migrations";
import { SETTINGS } from "./fields";
import { registryIn } from "./registry";

export const migrations: Migrations = {
  1: (old) => ({ owned: { ...orderFromVersion1(old), domain: old.owned.order ? undefined : old.id } }),
  // Older state may lack both notes. The outputs then stand in for `registry`, and the declared settings for `sent`.
  3: ({ outputs, declared, owned }) => ({
    owned: {
      ...owned,
      registry: owned.registry ?? registryIn(outputs),
      sent: owned.sent ?? only(declared, [...SETTINGS]),
    },
  }),
};
