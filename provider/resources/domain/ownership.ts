// The step that makes a domain of the account this resource's.
import { own } from "../../framework/resource/steps";
import { asksRetry, spendRetry } from "../../orders/order";
import { DomainContext, DomainStep } from "./fields";

export function planOwnership(
  { api, inputs: { retryOrder, contacts }, state: { owned } }: DomainContext,
  name: string,
): DomainStep {
  const isNew = owned.domain === undefined;
  // A value that stayed unspent would order the domain again if it ever left.
  const spends = asksRetry(retryOrder, owned);
  // The API does not show every contact. For a domain that is taken back, those are as its order gave them.
  const sent = !isNew ? owned.sent : api.adoptMatching ? { contacts } : {};
  return own({
    owned: {
      ...{ domain: name, order: undefined, left: undefined, staleKey: undefined, sent },
      usedRetries: spends ? spendRetry(retryOrder, owned) : owned.usedRetries,
    },
    adopts: isNew,
    says: isNew
      ? `Adopts ${name}.`
      : spends
        ? `retryOrder changed, but ${name} is in the account, so nothing is ordered.`
        : undefined,
  });
}
