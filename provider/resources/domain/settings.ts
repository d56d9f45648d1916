// The steps that give a held domain its settings.
import { DomainDetails } from "../../api/types";
import { describeEnd, isRunning } from "../../dns/moves/cache-waits";
import { aliasClaim } from "../../framework/resource/by-alias";
import { describeChanges } from "../../framework/resource/changes";
import { Context, KnownClaims } from "../../framework/resource/context";
import { Frozen, only, where } from "../../framework/resource/field";
import { unmetInputs } from "../../framework/resource/inputs";
import { later, missingForNow, own, refuse, wait } from "../../framework/resource/steps";
import { timeText } from "../../shared/time-text";
import { describeUnknownMove, planDelegation } from "./delegation";
import { DomainContext, DomainPlan, DomainStep, inputs, Inputs, Registry, Settings, SETTINGS } from "./fields";
import { isOwnProfile, isSameHosts, observeSettings, OWN_NAMESERVERS, sortedNames } from "./observe";
import { cancelStep, renewalPriceOf, undoCancelStep } from "./renewal";
import { lastSent, updateStep } from "./update";

const PROFILE_PATIENCE_MS = 60_000;

export const profileClaim = (alias: string): string => aliasClaim("nameserver profile", alias);

/** Every NameserverProfile shares this key. */
export const PROFILES_CLAIM = "the nameserver profiles";

const hostsIn = ({ nameservers }: { nameservers?: unknown }) =>
  (nameservers as { hostname: string }[] | undefined)?.map(({ hostname }) => hostname);

/** The profile that this run takes from these hosts to others. */
export const profileLeaving = (claims: KnownClaims, hosts: readonly string[]) =>
  claims
    .holders(PROFILES_CLAIM)
    .find(
      ({ step, inputs, state }) =>
        step === "change" &&
        isSameHosts(hostsIn(state.declared) ?? [""], hosts) &&
        !isSameHosts(hostsIn(inputs) ?? hosts, hosts),
    );

/** The hosts that the program gives a profile, and whether this run has yet to write them. */
export function declaredHosts(claims: KnownClaims, alias: string | undefined) {
  const holder =
    alias === undefined ? undefined : claims.holders(profileClaim(alias)).find(({ step }) => step !== "get");
  const hosts = holder && hostsIn(holder.inputs);
  return hosts && { hosts: sortedNames(hosts), areComing: holder?.step === "change" };
}

export async function planReferences(
  context: Context,
  { nameserverProfile: alias, contacts }: Settings,
): Promise<DomainStep[]> {
  const { api, claims } = context;
  const steps: DomainStep[] = [];
  if (alias !== undefined && !isOwnProfile(alias) && !(await api.nameservers.find(alias))) {
    const aliases = new Set([OWN_NAMESERVERS, ...(await api.nameservers.list()).map((profile) => profile.alias)]);
    const reason = `This account has no nameserver profile "${alias}". Choose from: ${[...aliases].join(", ")}.`;
    steps.push(claims.holders(profileClaim(alias)).length > 0 ? refuse(reason, {}) : missingForNow(reason));
  }
  for (const id of new Set(Object.values(contacts ?? {}))) {
    if (id !== "0" && !(await api.contacts.find(id)))
      steps.push(refuse(`contacts: this account has no contact profile ${id}. Use a ContactProfile's profileId.`));
  }
  return steps;
}

/** A domain follows its profile to the hosts that this run gives it, once the API has those. */
function planFollowing({ claims, inputs: wanted }: DomainContext, domain: DomainDetails): DomainStep[] {
  const { hosts = [], areComing } = declaredHosts(claims, wanted.nameserverProfile) ?? {};
  if (!areComing || domain.nameservers.length === 0 || isSameHosts(hosts, domain.nameservers)) return [];
  const says = `~ nameservers ${sortedNames(domain.nameservers).join(", ")} -> ${hosts.join(", ")}`;
  return [wait(`the hosts of the profile "${wanted.nameserverProfile}"`, { says, patienceMs: PROFILE_PATIENCE_MS })];
}

export async function planSettings(
  context: DomainContext,
  domain: DomainDetails,
  registry: Frozen<Registry>,
): Promise<DomainPlan> {
  const { inputs: wanted, state } = context;
  const name = wanted.domainName as string;
  const shown = await observeSettings(context, domain, wanted, lastSent(state));
  // The profile that names its present hosts may be one that this run creates.
  const { hosts, areComing } = declaredHosts(context.claims, wanted.nameserverProfile) ?? {};
  const stays = areComing && hosts && isSameHosts(hosts, domain.nameservers);
  const found = stays ? { ...shown, nameserverProfile: wanted.nameserverProfile } : shown;
  const unmet = unmetInputs(inputs, found, only(wanted, [...SETTINGS]));
  const following = planFollowing(context, domain);
  const due: Partial<Inputs> = only(wanted, [...unmet, ...(following.length > 0 ? ["nameserverProfile"] : [])]);
  const delegation = await planDelegation(context, domain, registry, due);
  // The API may move a domain with its profile, also one whose Domain does not name that profile.
  const leaving = following.length === 0 && profileLeaving(context.claims, domain.nameservers);
  const isForNow = (key: string) => key !== "dnssec" || !delegation.deferred;
  const edited = only(due, ["contacts", "forwarder", "tags"]);
  const lock = (what: string, locked: boolean) => updateStep(context, what, { isLocked: locked }, { locked });
  const needsPrice = due.autoRenew !== undefined || wanted.cancelOnDelete;
  const renewalPrice = needsPrice ? await renewalPriceOf(context, name) : state.owned.renewalPrice;
  const steps: (DomainStep | false | undefined)[] = [
    own({ owned: { renewalPrice } }),
    own({
      owned: { deferred: delegation.deferred && ["dnssec"] },
      says: state.owned.deferred && !delegation.deferred ? `Finishes the transfer of ${name}.` : undefined,
    }),
    due.locked !== undefined &&
      !domain.isLockable &&
      refuse(`${name} cannot be locked, as its registry has no lock. Omit locked.`),
    due.forwarder &&
      domain.forwarderBlockedByHosting &&
      refuse(`A hosting package manages the forwarder of ${name}. Omit forwarder.`),
    ...(await planReferences(context, due)),
    ...describeChanges(context, unmet.filter(isForNow), found, wanted),
    leaving &&
      !leaving.inputs.confirmChange &&
      isRunning(registry.oldDs) &&
      refuse(
        `Nothing was changed. The ${leaving.name} would take ${name} to other nameservers while resolvers may still hold its old DS record. For now, keep the hosts as they were. They can change from ${describeEnd(registry.oldDs)}.`,
      ),
    ...describeUnknownMove(context, registry),
    ...following,
    // A lock or a cancellation may block other changes, so they are lifted first and set last.
    due.autoRenew === true && undoCancelStep(name, renewalPrice),
    due.locked === false && lock("the unlocking", false),
    Object.keys(edited).length > 0 &&
      updateStep(
        context,
        `the change to the ${Object.keys(edited).join(", ")}`,
        { profile: due.contacts, forwarder: due.forwarder, tags: due.tags },
        edited,
      ),
    ...delegation.steps,
    due.locked === true && lock("the locking", true),
    due.autoRenew === false && cancelStep(name, renewalPrice),
    delegation.deferred &&
      later(
        `DNSSEC stays off while resolvers may still ask the old nameservers. The first \`pulumi up\` from ${timeText(delegation.deferred.until)} turns it on.`,
      ),
  ];
  return { seen: where(found, isForNow), steps: steps.filter((step): step is DomainStep => Boolean(step)) };
}
