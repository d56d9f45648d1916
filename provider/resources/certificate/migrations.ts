import { Migrations } from "../../framework/resource/migrations";
import { orderFromVersion1 } from "../../orders/migrations";

export const migrations: Migrations = {
  1(old) {
    const { misfit, ...notes } = old.owned;
    const certificateId = old.outputs.certificateId || undefined;
    return { owned: { ...notes, ...orderFromVersion1(old), certificateId, mismatch: misfit } };
  },
};
