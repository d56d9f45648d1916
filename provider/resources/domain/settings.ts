// The steps that give a held domain its settings.
import { DomainDetails } from "../../api/types";
import { isOwnProfile, isSameHosts, OWN_NAMESERVERS } from "../../dns/moves/nameservers";
import { ProfileFact } from "../../facts/nameserver-profile";
import { NOT_KNOWN_YET } from "../../framework/program/fact";
import { describeChanges } from "../../framework/resource/changes";
import { Frozen, only, where } from "../../framework/resource/field";
import { unmetInputs } from "../../framework/resource/inputs";
import { missingForNow, own, refuse } from "../../framework/resource/steps";
import { describeUnknownMove, planDelegation } from "./delegation";
import { declaredHosts } from "./destination";
import { DomainContext, DomainPlan, DomainStep, inputs, Inputs, Registry, Settings, SETTINGS } from "./fields";
import { hasNoLock, planMissingLock } from "./lock";
import { observeSettings } from "./observe";
import { cancelStep, renewalPriceOf, undoCancelStep } from "./renewal";
import { updateStep } from "./update";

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
  const due: Partial<Inputs> = only(wanted, unmet);
  const delegation = await planDelegation(context, domain, registry, due);
  const isForNow = (key: string) => key !== "dnssec" || !delegation.postponed;
  const edited = only(due, ["contacts", "forwarder", "tags"]);
  const lock = (what: string, locked: boolean) => updateStep(context, what, { isLocked: locked }, { locked });
  const needsPrice = due.autoRenew !== undefined || wanted.cancelOnDelete;
  const renewalPrice = needsPrice ? await renewalPriceOf(context, name) : state.owned.renewalPrice;
  const steps: (DomainStep | false | undefined)[] = [
    own({ owned: { renewalPrice } }),
    own({
      owned: { deferred: delegation.postponed && ["dnssec"] },
      says: state.owned.deferred && !delegation.postponed ? `Finishes the transfer of ${name}.` : undefined,
    }),
    ...planMissingLock(context, name, domain),
    due.forwarder &&
      domain.forwarderBlockedByHosting &&
      refuse(`A hosting package manages the forwarder of ${name}. Omit forwarder.`),
    ...(await planReferences(context, due)),
    ...describeChanges(context, unmet.filter(isForNow), found, wanted),
    ...describeUnknownMove(context, registry),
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
    delegation.postponed,
  ];
  return { seen: where(found, isForNow), steps: steps.filter((step): step is DomainStep => Boolean(step)) };
}
