import { asFlag, asText, textsIn } from "../../shared/json";
import { OrderDetails } from "../types";
import { Reader } from "./reader";
import { asName } from "./servers";

const MOST_ERRORS = 20;
const LONGEST_ERROR = 500;

type Kind = OrderDetails["kinds"][number];

/** It never throws, as the account has been charged by now. */
export const readOrderId = (reader: Reader, answer: unknown): string | undefined =>
  reader.optional("placedOrder.id", answer, asText);

function readErrors(reader: Reader, order: unknown): string[] {
  return reader
    .all("order.errors", order, textsIn)
    .flatMap(({ value }) => value)
    .filter((text) => asFlag(text) === undefined && !/^(none|geen|-)$/i.test(text))
    .slice(0, MOST_ERRORS)
    .map((text) => reader.redact(text).slice(0, LONGEST_ERROR));
}

/** An order with one item that we cannot place may be for anything. */
function readKinds(reader: Reader, order: unknown): Kind[] {
  const kinds = reader
    .all("order.kinds", order, (word, meaning) => meaning ?? (asText(word) && "unknown"))
    .map(({ value }) => value);
  return kinds.includes("unknown") ? [] : [...new Set(kinds as Kind[])];
}

export function readOrder(shared: Reader, orderId: string, order: unknown): OrderDetails {
  const warnings: string[] = [];
  const reader = shared.noting(warnings);
  let status: string | undefined;
  // A word that we do not know leaves the order open.
  const state = reader.optional("order.status", order, (word, meaning) => {
    status ??= asText(word);
    return meaning ?? (asText(word) && "open");
  });
  return {
    orderId,
    state: (state ?? "open") as OrderDetails["state"],
    status: status && reader.redact(status).slice(0, LONGEST_ERROR),
    errors: readErrors(reader, order),
    kinds: readKinds(reader, order),
    names: reader.all("order.names", order, asName).map(({ value }) => value),
    warnings,
  };
}
