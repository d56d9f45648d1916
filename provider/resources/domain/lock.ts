// Not every registry has a lock against transfers, and the API tells that only of a domain that the account holds.
import { ignoring } from "../../api/errors";
import { asciiName } from "../../api/names";
import { DomainDetails } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { own, Refuse, refuse, warning } from "../../framework/resource/steps";
import { DomainContext, DomainStep } from "./fields";
import { extensionOf } from "./renewal";

/** See docs/api-assumptions.md. */
const EXTENSIONS_WITHOUT_LOCK = ["nl"];

const lacksLock = (name: string) => `${name} cannot be locked, as its registry has no lock.`;

/** A domain of the same extension in the account shows it best. */
async function hasLock({ api }: Context, name: string): Promise<boolean> {
  const listed = (await api.domains.list().catch(ignoring("forbidden"))) ?? [];
  const sibling = listed.find(
    ({ domain, status }) => extensionOf(asciiName(domain)) === extensionOf(name) && /^active$/i.test(status),
  );
  const details = sibling && (await api.domains.find(sibling.domain));
  if (details && !details.notShown?.includes("isLockable")) return details.isLockable;
  return !EXTENSIONS_WITHOUT_LOCK.includes(extensionOf(name));
}

export async function checkLockBeforeOrder(context: DomainContext, name: string): Promise<Refuse[]> {
  if (!context.inputs.locked || (await hasLock(context, name))) return [];
  return [refuse(`Nothing was ordered: ${lacksLock(name)} Omit locked.`)];
}

export const hasNoLock = ({ isLockable, notShown }: DomainDetails): boolean =>
  !isLockable && !notShown?.includes("isLockable");

/** Once a domain is paid for, a lock that it cannot have must not keep its other settings from it. */
export function planMissingLock(context: DomainContext, name: string, domain: DomainDetails): DomainStep[] {
  const { inputs, before } = context;
  if (!inputs.locked || !hasNoLock(domain)) return [own({ owned: { hasNoLock: undefined } })];
  const isJustOrdered = context.given("orderType") && before.owned.domain === undefined;
  const says = `${lacksLock(name)} Omit locked.`;
  if (!before.declared.locked && !isJustOrdered) return [refuse(says)];
  return [own({ owned: { hasNoLock: true } }), warning(`It stays unlocked: ${says}`)];
}
