// What state holds of an order, and the step that places one.
import { MijnHostClient } from "../api/client";
import { isRefusal, messageOf } from "../api/errors";
import { Line } from "../framework/format/lines";
import { Context } from "../framework/resource/context";
import { Frozen } from "../framework/resource/field";
import { Patch, warning, write, Write } from "../framework/resource/steps";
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

export type Ordered = Frozen<Partial<OwnedOrder>>;
export type OrderContext = Context<{ owned: Ordered }>;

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

export const orderClaims = ({ order }: Ordered): string[] => (order?.orderId ? [orderClaim(order.orderId)] : []);

export const asksRetry = (retryOrder: string | undefined, { usedRetries = [] }: Ordered): boolean =>
  retryOrder !== undefined && !usedRetries.includes(retryOrder);

export function spendRetry(retryOrder: string | undefined, owned: Ordered): string[] {
  return [...new Set([...(owned.usedRetries ?? []), ...(retryOrder === undefined ? [] : [retryOrder])])];
}

export const savedHint = ({ label, adoption }: Subject): string =>
  `The order for ${label} is saved in state and is not placed again. If it has delivered, ${adoption()}.`;

interface Placing<Body, W, V> extends Line {
  order: Omit<Order<Body>, "phase">;
  retryOrder: string | undefined;
  /** What else to save with the order. */
  first?: Patch<W, V>;
  /** It gives the order's id. */
  send: (api: MijnHostClient) => Promise<string | undefined>;
}

/** The order is in state before it is sent. When its answer is lost, the next plan looks for its effect. */
export function orderStep<Body extends object, W extends OwnedOrder<Body>, V extends { orderId?: string }>(
  subject: Subject,
  owned: Ordered,
  { order, retryOrder, first, send, ...line }: Placing<Body, W, V>,
): Write<W, V> {
  const { label } = subject;
  const step = write<object, object>(`the order for ${label} to be answered`, {
    ...line,
    first: {
      owned: { ...first?.owned, order: { ...order, phase: "unclear" }, usedRetries: spendRetry(retryOrder, owned) },
      seen: { ...first?.seen, orderId: undefined },
    },
    once: true,
    keepsLock: true,
    patienceMs: Infinity,
    hint: savedHint(subject),
    async send({ api, say, progress }) {
      try {
        const orderId = await send(api);
        progress(`Ordered ${label}${orderId ? ` (order ${orderId})` : ""}`);
        return { owned: { order: { ...order, phase: "placed", orderId } }, seen: { orderId } };
      } catch (error) {
        if (isRefusal(error)) throw error;
        const lost = `The answer to the order for ${label} was lost; looking for its effect instead of ordering again.`;
        return say([warning(`${lost} ${messageOf(error)}`)]);
      }
    },
  });
  return step as Write<W, V>;
}
