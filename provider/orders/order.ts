// What state holds of an order, and the step that places one.
import { MijnHostClient } from "../api/client";
import { isRefusal, messageOf } from "../api/errors";
import { Context } from "../framework/context";
import { Write } from "../framework/plan";
import { Phase } from "./machine";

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

export interface Ordering<Body> {
  owned: Partial<OwnedOrder<Body>>;
  observed: { orderId?: string };
}

/** What an order is for. */
export interface Subject {
  kind: "vps" | "certificate" | "domain";
  /** The host or domain name, for orders that carry one. */
  name?: string;
  label: string;
  /** How to take over by hand what an order delivered, given its id if that is known. */
  adoption: (id?: string) => string;
}

export const orderClaim = (orderId: string): string => `the order ${orderId}`;

export const orderClaims = ({ order }: Partial<OwnedOrder>): string[] =>
  order?.orderId ? [orderClaim(order.orderId)] : [];

export const asksRetry = (retryOrder: string | undefined, { usedRetries = [] }: Partial<OwnedOrder>): boolean =>
  retryOrder !== undefined && !usedRetries.includes(retryOrder);

export function spendRetry(retryOrder: string | undefined, owned: Partial<OwnedOrder>): string[] {
  return [...new Set([...(owned.usedRetries ?? []), ...(retryOrder === undefined ? [] : [retryOrder])])];
}

export const savedHint = ({ label, adoption }: Subject): string =>
  `The order for ${label} is saved in state and is not placed again. If it has delivered, ${adoption()}.`;

/** The order is in state before it is sent. When its answer is lost, the next plan looks for its effect. */
export function orderWrite<Body extends object>(
  context: Context,
  subject: Subject,
  { owned, observed }: Ordering<Body>,
  { retryOrder, ...details }: Omit<Order<Body>, "phase"> & { retryOrder?: string },
  send: (api: MijnHostClient) => Promise<string | undefined>,
): Write<OwnedOrder<Body>> {
  return {
    what: `the order for ${subject.label} to be answered`,
    note: { order: { ...details, phase: "unclear" }, usedRetries: spendRetry(retryOrder, owned) },
    once: true,
    patienceMs: Infinity,
    hint: savedHint(subject),
    async send(api) {
      try {
        observed.orderId = await send(api);
      } catch (error) {
        if (isRefusal(error)) throw error;
        observed.orderId = undefined;
        return context.log.warn(
          `The answer to the order for ${subject.label} was lost; looking for its effect instead of ordering again. ${messageOf(error)}`,
        );
      }
      owned.order = { ...details, phase: "placed", orderId: observed.orderId };
      context.log.progress(`Ordered ${subject.label}${observed.orderId ? ` (order ${observed.orderId})` : ""}`);
    },
  };
}
