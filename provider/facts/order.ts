import { fact } from "../framework/program/fact";

export type OrderKind = "vps" | "certificate" | "domain";

/** Published by a resource that follows an order, under the order's id. */
export const OrderFact = fact<{ kind: OrderKind }>();
