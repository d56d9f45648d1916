// What state holds of an order.
import { OrderFact, OrderKind } from "../facts/order";
import { claim } from "../framework/program/claims";
import { PublishedFact } from "../framework/program/fact";
import { remoteObject } from "../framework/program/remote-object";
import { Context } from "../framework/resource/context";
import { field, Frozen } from "../framework/resource/field";
import { text } from "../framework/resource/input-types";
import { Phase } from "./machine";

export const retryOrderField = (mayCharge: "month" | "once") =>
  field(
    text.optional(),
    "To order again after an order has failed, or when it is unclear whether it was placed, set this to any new string. At other times, changing it does nothing.",
    { neverDiffs: true, mayCharge },
  );

/** An order that has not delivered yet. */
export interface Order<Body = object> {
  phase: Phase;
  orderId?: string;
  /** What was ordered, without secrets. */
  body: Body;
  /** The orders that were open, and the certificate packages that were there, just before it. */
  openBefore: string[];
  packagesBefore?: string[];
}

export interface OwnedOrder<Body = object> {
  order: Order<Body>;
  /** The values of retryOrder that are spent, so that going back to an earlier one orders nothing. */
  usedRetries: string[];
  /** Orders that the user gave up on. They may stay open, and must not stand in the way of the next. */
  writtenOff: string[];
}

export type Ordered = Frozen<Partial<OwnedOrder>>;
export type OrderContext = Context<{ owned: Ordered }>;

/** What an order is for. */
export interface Subject {
  kind: OrderKind;
  /** The host or domain name, for orders that carry one. */
  name?: string;
  label: string;
  /** How to take over by hand what an order delivered, given its id if that is known. */
  adoption: (id?: string) => string;
}

const orderObject = (orderId: string) => remoteObject("order", [orderId], `the order ${orderId}`);

export const orderFacts = (kind: OrderKind, { order }: Ordered): PublishedFact[] =>
  order?.orderId ? [claim(orderObject(order.orderId)), OrderFact.about(order.orderId, { kind })] : [];

export const asksRetry = (retryOrder: string | undefined, { usedRetries = [] }: Ordered): boolean =>
  retryOrder !== undefined && !usedRetries.includes(retryOrder);

export function spendRetry(retryOrder: string | undefined, owned: Ordered): string[] {
  return [...new Set([...(owned.usedRetries ?? []), ...(retryOrder === undefined ? [] : [retryOrder])])];
}

export const savedHint = ({ label, adoption }: Subject): string =>
  `The order for ${label} is saved in state and is not placed again. If it has delivered, ${adoption()}.`;
