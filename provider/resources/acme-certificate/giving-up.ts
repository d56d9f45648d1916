// The ways in which an order comes to nothing.
import { isAcmeRefusal } from "../../acme/errors";
import { Frozen, sameValue } from "../../framework/resource/field";
import { hasHappened } from "../../framework/resource/state";
import { own, Write } from "../../framework/resource/steps";
import { digestOf } from "../../shared/digest";
import {
  AcmeContext,
  AcmeStep,
  AUTHORITY_LOOKED,
  OpenOrder,
  ORDER_FAILED,
  Outputs,
  Owned,
  REORDERS,
  WantedCertificate,
} from "./fields";

type Send = Write<Owned, Outputs>["send"];

/** A refusal ends the order. It is noted and not thrown, so that state keeps a rate limit. */
export function unlessRefused({ inputs }: AcmeContext, request: WantedCertificate, send: Send): Send {
  return (sender, save) =>
    send(sender, save).catch((error: unknown) => {
      if (!isAcmeRefusal(error)) throw error;
      const accountDigest = digestOf(inputs.accountKeyPem ?? "");
      const failure = { request, reason: error.message, retryAt: error.retryAt, accountDigest };
      return { owned: { order: undefined, failure }, event: ORDER_FAILED };
    });
}

export interface Cause {
  reason: string;
  /** Another client may have got in the way, so a new order has a fair chance. */
  mayPass?: boolean;
  lookedAt?: Owned["lookedAt"];
}

/** If this run has not got anywhere with an earlier run's order, that may just have expired. So it is no failure, and a new one follows. */
export function giveUp(
  { before, state }: AcmeContext,
  order: Frozen<OpenOrder>,
  { reason, mayPass, lookedAt }: Cause,
): AcmeStep[] {
  const found = before.owned.order;
  const isUntouched =
    found?.url === order.url && sameValue(found.answeredAt, order.answeredAt) && !hasHappened(state, AUTHORITY_LOOKED);
  const owned = { order: undefined, ...(lookedAt && { lookedAt }) };
  const reorder = REORDERS.find((event) => !hasHappened(state, event));
  if (reorder && (isUntouched || mayPass)) return [own({ owned, event: reorder })];
  return [own({ owned: { ...owned, failure: { request: order.request, reason } }, event: ORDER_FAILED })];
}
