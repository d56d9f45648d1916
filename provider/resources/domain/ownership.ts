// The step that makes a domain of the account this resource's.
import { DomainDetails } from "../../api/types";
import { whoseObject } from "../../framework/resource/already-exists";
import { only } from "../../framework/resource/field";
import { unmetInputs } from "../../framework/resource/inputs";
import { own, refuse } from "../../framework/resource/steps";
import { asksRetry, spendRetry } from "../../orders/order";
import { DomainContext, DomainStep, inputs, SETTINGS } from "./fields";
import { observeSettings } from "./observe";

export function planOwnership(
  { api, inputs: { retryOrder, contacts }, state: { owned } }: DomainContext,
  name: string,
): DomainStep {
  const isNew = owned.domain === undefined;
  // A value that stayed unspent would order the domain again if it ever left.
  const spends = asksRetry(retryOrder, owned);
  // The API does not show every contact. After lost state, those are as the same program gave them.
  const assumesContacts = isNew && api.recovers && contacts !== undefined;
  const sent = isNew ? { ...(assumesContacts && { contacts }) } : owned.sent;
  return own({
    owned: {
      ...{ domain: name, order: undefined, left: undefined, staleKey: undefined, sent },
      usedRetries: spends ? spendRetry(retryOrder, owned) : owned.usedRetries,
    },
    adopts: isNew,
    says: isNew
      ? `Adopts ${name}.${assumesContacts ? " A contact that the API does not show is taken to be as declared." : ""}`
      : spends
        ? `retryOrder changed, but ${name} is in the account, so nothing is ordered.`
        : undefined,
  });
}

/** For a resource that would order a domain which the account holds. */
export async function planForHeld(context: DomainContext, name: string, domain: DomainDetails): Promise<DomainStep> {
  const { api, inputs: wanted } = context;
  // Stack config may be left over, or another stack's. So there the setting takes only what it would not change.
  const isAsDeclared = async () =>
    context.known(...SETTINGS) &&
    unmetInputs(inputs, await observeSettings(context, domain, wanted), only(wanted, [...SETTINGS])).length === 0;
  if (api.recovers || (api.adoptMatching && (await isAsDeclared()))) return planOwnership(context, name);
  const whose = whoseObject({ matches: true, adoption: "omit orderType" });
  return refuse(`Nothing was ordered: ${name} is already in this account. ${whose}`);
}
