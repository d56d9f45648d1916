import { Props } from "../framework/resource/field";
import { OldState } from "../framework/resource/migrations";

interface Version1Order {
  phase: "unclear" | "pending" | "failed";
  retryOrder?: string;
}

/** Version 1 noted `retryOrder` in the order itself, and called a placed order pending. */
export function orderFromVersion1({ outputs, owned }: OldState): Props {
  const order = owned.order as Version1Order | undefined;
  return {
    order: order && { ...order, retryOrder: undefined, phase: order.phase === "pending" ? "placed" : order.phase },
    usedRetries: [(order ? order.retryOrder : outputs.retryOrder) ?? []].flat(),
  };
}
