import { hasFailed, isCancelled, isHeld, isTransferring } from "../../api/domain-status";
import { parseHostName } from "../../dns/records/names";
import { DomainFact, domainObject } from "../../facts/domain";
import { claim } from "../../framework/program/claims";
import { NOT_KNOWN_YET, PublishedFact } from "../../framework/program/fact";
import { defineResource } from "../../framework/resource/lifecycle";
import { hasHappened } from "../../framework/resource/state";
import { note } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { asksRetry, orderFacts } from "../../orders/order";
import { DomainState, inputs, Inputs, outputs, Owned, SWITCHES } from "./fields";
import { migrations } from "./migrations";
import { plan } from "./plan";
import { deliveryOf } from "./purchase";
import { read } from "./refresh";
import { cancellation, cancelStep, yearly } from "./renewal";

function facts({ domainName, orderType }: Partial<Inputs>, state: DomainState): PublishedFact[] {
  const { domain, switchedAt } = state.owned;
  const name = domainName ?? domain;
  const about = {
    isOrdered: orderType !== undefined && domain === undefined,
    switchesNow: hasHappened(state, SWITCHES),
    switchedAt,
  };
  return [
    ...(name ? [claim(domainObject(name)), DomainFact.about(name, about)] : []),
    ...(domainName === undefined ? [DomainFact.about(NOT_KNOWN_YET, about)] : []),
    ...orderFacts("domain", state.owned),
  ];
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "Domain",
  description:
    "A domain and its settings at the registry. The resource can register the domain, transfer it in, or manage one that the account already holds.",
  onDelete: "Removes the domain from state. It stays registered and keeps renewing, unless `cancelOnDelete` is set.",
  idForm: "the domain name.",
  example: { domainName: "example.nl", orderType: "register", maxPrice: 15, tags: ["production"] },
  slow: true,
  inputs,
  outputs,

  facts,
  equivalent: (key, { locked }, { owned }) => key === "locked" && locked === true && owned.hasNoLock === true,
  warnings: (_, { id, observed: { status = "" } }) =>
    hasFailed({ status })
      ? [
          `The transfer of ${id} has failed. Correct its cause, and set retryOrder to any new string. \`pulumi up --refresh\` then orders again.`,
        ]
      : [],
  reasonToPlan({ retryOrder }, { owned, observed: { status = "" } }) {
    if (owned.left || owned.staleKey) return "drift";
    if (asksRetry(retryOrder, owned)) return "pending";
    if (hasFailed({ status })) return undefined;
    return owned.deferred || isTransferring({ status }) ? "pending" : undefined;
  },
  plan,
  newId: ({ domainName }) => domainName,

  read,
  migrations,

  identify(id) {
    const name = parseHostName(id);
    return { id: name, declared: { domainName: name }, owned: { domain: name } };
  },

  deleteEffects({ id, owned, declared, observed: { status = "" } }) {
    const name = owned.domain ?? id;
    if (owned.left && !owned.order) return [{ says: `Forgets ${name}, which has left the account.` }];
    const forgetting = { says: `Forgets ${name}, which stays registered and keeps renewing.` };
    const fate = declared.cancelOnDelete
      ? { ...cancellation(name), saves: isCancelled({ status }) ? undefined : yearly(owned.renewalPrice) }
      : forgetting;
    return owned.domain || owned.order ? [{ object: owned.domain ? domainObject(name) : undefined, ...fate }] : [];
  },

  async planDelete(context, [effect]) {
    const { id, owned } = context.state;
    if (owned.order) return followOrder(context, deliveryOf(context, id), { intent: "destroy" });
    const domain = await context.api.domains.find(id);
    if (!isHeld(domain)) return [];
    const date = domain.renewalDate ?? "its renewal date";
    if (isCancelled(domain)) return [note(`${id} is cancelled, and ends on ${date}.`)];
    if (effect?.loses) return [cancelStep(id, owned.renewalPrice)];
    return [note(`${id} is no longer managed. It stays registered, and is billed again on ${date}.`)];
  },
});
