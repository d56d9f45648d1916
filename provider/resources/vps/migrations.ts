import { Props, where } from "../../framework/resource/field";
import { Migrations } from "../../framework/resource/migrations";
import { orderFromVersion1 } from "../../orders/migrations";
import { Owned } from "./fields";

/** The totals that version 1 had only in its outputs, as `specs`. */
function totalsIn({ customizations = {}, backupStorage }: Props): Owned["specs"] {
  const parts = Object.entries(customizations as Props).map(
    ([part, total]) => [`customizations.${part}`, total] as const,
  );
  const totals = [...parts, ["backupStorage", backupStorage] as const];
  return Object.fromEntries(
    totals.flatMap(([path, total]) => (typeof total === "number" ? [[path, [[String(total)]]]] : [])),
  );
}

export const migrations: Migrations = {
  1(old) {
    const { outputs, declared, owned: notes } = old;
    return {
      declared: where(declared, (key) => key !== "highestReinstallCount"),
      owned: {
        ...orderFromVersion1(old),
        vpsId: outputs.vpsId || undefined,
        specs: { ...(notes.spellings as Props | undefined), ...totalsIn(outputs) },
        highestReinstall: notes.highestReinstall ?? outputs.highestReinstallCount,
        assumed: notes.sent,
      },
    };
  },
  2: ({ owned: { assumed, ...owned } }) => ({ owned: { ...owned, lastSet: assumed } }),
};
