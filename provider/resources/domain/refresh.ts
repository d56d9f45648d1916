// A refresh of a Domain, and the look-up of an import or `get`.
import { isHeld, isTransferring } from "../../api/domain-status";
import { Context } from "../../framework/resource/context";
import { where } from "../../framework/resource/field";
import { refreshOrder } from "../../orders/follow";
import { DomainState, SETTINGS } from "./fields";
import { judgeStandingKey } from "./keys";
import { domainOutputs, keyIn, observeSettings, settingsForImport } from "./observe";
import { hasLeft } from "./plan";
import { deliveryOf } from "./purchase";
import { registryIn, takenOver, track, UNSEEN, wasArriving } from "./registry";

export async function read(context: Context<DomainState>, isLookUp: boolean) {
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
  const hasSettings = isHeld(domain) && !isTransferring(domain);
  if (isLookUp) {
    const settings = hasSettings ? await settingsForImport(context, domain) : {};
    return { owned: { registry: takenOver(registryIn(seen)) }, seen: { ...seen, ...settings } };
  }
  if (!hasSettings) return { owned: { left: undefined }, seen };
  const deferred: readonly string[] | undefined = owned.deferred ?? (wasArriving(state) ? SETTINGS : undefined);
  const settings = await observeSettings(context, domain, state.declared, owned.sent);
  const { registry, says } = await track(context, id, owned.registry ?? UNSEEN, domain);
  const wantsOwnKey = state.declared.dnssec?.enabled && !keyIn(state.declared.dnssec) && domain.managedDns;
  const key = wantsOwnKey && registry.signed && !deferred ? await judgeStandingKey(context, id, domain) : {};
  return {
    owned: { left: undefined, deferred, registry, staleKey: key.isStale },
    seen: { ...seen, ...where(settings, (key) => !deferred?.includes(key)) },
    warnings: [{ says }, ...(key.isStale ? [{ says: key.says, drift: true, warns: true }] : [])],
  };
}
