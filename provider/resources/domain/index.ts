import { hasFailed, isCancelled, isHeld, isTransferring, wasArriving } from "../../api/domain-status";
import { isRunning, lastKnown, track } from "../../dns/moves/cache-waits";
import { parseHostName } from "../../dns/records/names";
import { domainClaim } from "../../dns/steps/zones";
import { Context } from "../../framework/resource/context";
import { where } from "../../framework/resource/field";
import { defineResource } from "../../framework/resource/lifecycle";
import { note } from "../../framework/resource/steps";
import { followOrder, refreshOrder } from "../../orders/follow";
import { asksRetry, orderClaims } from "../../orders/order";
import { DomainState, inputs, outputs, Owned, SETTINGS } from "./fields";
import { judgeStandingKey } from "./keys";
import { domainOutputs, isSameHosts, keyIn, observeSettings, settingsForImport } from "./observe";
import { hasLeft, plan } from "./plan";
import { deliveryOf } from "./purchase";
import { cancellation, cancelStep, yearly } from "./renewal";
import { declaredHosts, profileLeaving } from "./settings";
import { lastSent } from "./update";

async function read(context: Context<DomainState>, isLookUp: boolean) {
  const { state } = context;
  const { id } = state;
  const owned = await refreshOrder(context, deliveryOf(context, id));
  if (owned.domain === undefined) return owned.order || owned.left ? { owned } : undefined;
  const domain = await context.api.domains.find(id);
  if (!domain) {
    const warnings = [{ says: hasLeft(id), drift: true, warns: true }];
    return isLookUp ? undefined : { gone: true, owned: { left: true }, warnings };
  }
  const seen = domainOutputs(domain);
  if (!isHeld(domain) || isTransferring(domain)) return { owned: { left: undefined }, seen };
  if (isLookUp) return { seen: { ...seen, ...(await settingsForImport(context, domain)) } };
  const deferred: readonly string[] | undefined = owned.deferred ?? (wasArriving(state) ? SETTINGS : undefined);
  const settings = await observeSettings(context, domain, state.declared, lastSent(state));
  const { registry, says } = await track(context, id, lastKnown(state), domain);
  const wantsOwnKey = state.declared.dnssec?.enabled && !keyIn(state.declared.dnssec) && domain.managedDns;
  const key = wantsOwnKey && registry.signed && !deferred ? await judgeStandingKey(context, id, domain) : {};
  return {
    owned: { left: undefined, deferred, registry, staleKey: key.isStale },
    seen: { ...seen, ...where(settings, (key) => !deferred?.includes(key)) },
    warnings: [{ says }, ...(key.isStale ? [{ says: key.says, drift: true, warns: true }] : [])],
  };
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

  claims({ domainName }, owned) {
    const name = domainName ?? owned.domain;
    return [...(name ? [domainClaim(name)] : []), ...orderClaims(owned)];
  },

  warnings: (_, { id, observed: { status = "" } }) =>
    hasFailed({ status })
      ? [`The transfer of ${id} has failed. Correct its cause, and set retryOrder to any new string to order again.`]
      : [],
  reasonToPlan({ retryOrder, nameserverProfile }, { owned, observed: { status = "", nameservers = [] } }, claims) {
    if (owned.left || owned.staleKey) return "drift";
    if (asksRetry(retryOrder, owned)) return "upkeep";
    if (hasFailed({ status })) return undefined;
    const hosts = claims && declaredHosts(claims, nameserverProfile)?.hosts;
    const follows = hosts && nameservers.length > 0 && !isSameHosts(hosts, nameservers);
    const mayBeMoved = claims && isRunning(owned.registry?.oldDs) && profileLeaving(claims, nameservers);
    return follows || mayBeMoved || owned.deferred || isTransferring({ status }) ? "upkeep" : undefined;
  },
  plan,
  newId: ({ domainName }) => domainName,

  read,

  identify(id) {
    const name = parseHostName(id);
    return { id: name, declared: { domainName: name }, owned: { domain: name } };
  },

  holdings({ id, owned, declared, observed: { status = "" } }) {
    const name = owned.domain ?? id;
    if (owned.left && !owned.order) return [{ says: `Forgets ${name}, which has left the account.` }];
    const forgetting = { says: `Forgets ${name}, which stays registered and keeps renewing.` };
    const fate = declared.cancelOnDelete
      ? { ...cancellation(name), saves: isCancelled({ status }) ? undefined : yearly(owned.renewalPrice) }
      : forgetting;
    return owned.domain || owned.order ? [{ object: owned.domain && domainClaim(name), ...fate }] : [];
  },

  async planDelete(context, [holding]) {
    const { id, owned } = context.state;
    if (owned.order) return followOrder(context, deliveryOf(context, id), { intent: "destroy" });
    const domain = await context.api.domains.find(id);
    if (!isHeld(domain)) return [];
    const date = domain.renewalDate ?? "its renewal date";
    if (isCancelled(domain)) return [note(`${id} is cancelled, and ends on ${date}.`)];
    if (holding?.loses) return [cancelStep(id, owned.renewalPrice)];
    return [note(`${id} is no longer managed. It stays registered, and is billed again on ${date}.`)];
  },
});
