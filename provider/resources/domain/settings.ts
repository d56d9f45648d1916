// The steps that give a held domain its settings.
import { DomainDetails } from "../../api/types";
import { describeEnd, isRunning } from "../../dns/moves/cache-waits";
import { hostsKey, isOwnProfile, isSameHosts, OWN_NAMESERVERS, sortedNames } from "../../dns/moves/nameservers";
import { LeavingHostsFact, ProfileFact } from "../../facts/nameserver-profile";
import { NOT_KNOWN_YET, Program } from "../../framework/program/fact";
import { describeChanges } from "../../framework/resource/changes";
import { Frozen, only, where } from "../../framework/resource/field";
import { unmetInputs } from "../../framework/resource/inputs";
import { later, missingForNow, own, refuse, wait } from "../../framework/resource/steps";
import { timeText } from "../../shared/time-text";
import { describeUnknownMove, planDelegation } from "./delegation";
import { DomainContext, DomainPlan, DomainStep, inputs, Inputs, Registry, Settings, SETTINGS } from "./fields";
import { hasNoLock, planMissingLock } from "./lock";
import { observeSettings } from "./observe";
import { cancelStep, renewalPriceOf, undoCancelStep } from "./renewal";
import { updateStep } from "./update";

const PROFILE_PATIENCE_MS = 60_000;

/** The profile that this run takes from these hosts to others. */
export const profileLeaving = (program: Program, hosts: readonly string[]) =>
  program.findAll(LeavingHostsFact, hostsKey(hosts)).find(({ changes }) => changes);

/** The hosts that the program gives a profile, and whether this run has yet to write them. */
export function declaredHosts(program: Program, alias: string | undefined) {
  const profile = alias === undefined ? undefined : program.find(ProfileFact, alias.toLowerCase());
  return profile?.hosts && { hosts: profile.hosts, areComing: profile.changes };
}

export async function planReferences(
  context: DomainContext,
  { nameserverProfile: alias, contacts }: Settings,
): Promise<DomainStep[]> {
  const { api, program } = context;
  const steps: DomainStep[] = [];
  if (alias !== undefined && !isOwnProfile(alias) && !(await api.nameservers.find(alias))) {
    const aliases = new Set([OWN_NAMESERVERS, ...(await api.nameservers.list()).map((profile) => profile.alias)]);
    const reason = `This account has no nameserver profile "${alias}". Choose from: ${[...aliases].join(", ")}.`;
    if (program.find(ProfileFact, alias.toLowerCase())) steps.push(refuse(reason, {}));
    else if (program.find(ProfileFact, NOT_KNOWN_YET) || !context.isEdited()) steps.push(missingForNow(reason));
    else steps.push(refuse(`${reason} If a NameserverProfile of this program makes it, give that in dependsOn.`));
  }
  for (const id of new Set(Object.values(contacts ?? {}))) {
    if (id !== "0" && !(await api.contacts.find(id)))
      steps.push(refuse(`contacts: this account has no contact profile ${id}. Use a ContactProfile's profileId.`));
  }
  return steps;
}

/** A domain follows its profile to the hosts that this run gives it, once the API has those. */
function planFollowing({ program, inputs: wanted }: DomainContext, domain: DomainDetails): DomainStep[] {
  const { hosts = [], areComing } = declaredHosts(program, wanted.nameserverProfile) ?? {};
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
  const shown = await observeSettings(context, domain, wanted, state.owned.sent);
  // The profile that names its present hosts may be one that this run creates.
  const { hosts, areComing } = declaredHosts(context.program, wanted.nameserverProfile) ?? {};
  const stays = areComing && hosts && isSameHosts(hosts, domain.nameservers);
  const found = stays ? { ...shown, nameserverProfile: wanted.nameserverProfile } : shown;
  const unmet = unmetInputs(inputs, found, only(wanted, [...SETTINGS])).filter(
    (key) => key !== "locked" || !hasNoLock(domain),
  );
  const following = planFollowing(context, domain);
  const due: Partial<Inputs> = only(wanted, [...unmet, ...(following.length > 0 ? ["nameserverProfile"] : [])]);
  const delegation = await planDelegation(context, domain, registry, due);
  // The API may move a domain with its profile, also one whose Domain does not name that profile.
  const leaving = following.length === 0 && profileLeaving(context.program, domain.nameservers);
  const isForNow = (key: string) => key !== "dnssec" || !delegation.signsAfter;
  const edited = only(due, ["contacts", "forwarder", "tags"]);
  const lock = (what: string, locked: boolean) => updateStep(context, what, { isLocked: locked }, { locked });
  const needsPrice = due.autoRenew !== undefined || wanted.cancelOnDelete;
  const renewalPrice = needsPrice ? await renewalPriceOf(context, name) : state.owned.renewalPrice;
  const steps: (DomainStep | false | undefined)[] = [
    own({ owned: { renewalPrice } }),
    own({
      owned: { deferred: delegation.signsAfter && ["dnssec"] },
      says: state.owned.deferred && !delegation.signsAfter ? `Finishes the transfer of ${name}.` : undefined,
    }),
    ...planMissingLock(context, name, domain),
    due.forwarder &&
      domain.forwarderBlockedByHosting &&
      refuse(`A hosting package manages the forwarder of ${name}. Omit forwarder.`),
    ...(await planReferences(context, due)),
    ...describeChanges(context, unmet.filter(isForNow), found, wanted),
    leaving &&
      !leaving.hasConfirmChange &&
      isRunning(registry.oldDs) &&
      refuse(
        `Nothing was changed. The ${leaving.resourceName} would take ${name} to other nameservers while resolvers may still hold its old DS record. For now, keep the hosts as they were. They can change from ${describeEnd(registry.oldDs)}.`,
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
    delegation.signsAfter &&
      later(
        `DNSSEC stays off while resolvers may still ask the old nameservers. The first \`pulumi up\` from ${timeText(delegation.signsAfter.until)} turns it on.`,
      ),
  ];
  return { seen: where(found, isForNow), steps: steps.filter((step): step is DomainStep => Boolean(step)) };
}
