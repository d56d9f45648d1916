// Editing a profile's nameservers may move every domain that uses it, in a way that the API does not describe.
import { isHeld } from "../../api/domain-status";
import { NameserverHost } from "../../api/types";
import { isSameHosts, sortedNames } from "../../dns/moves/nameservers";
import {
  askForToken,
  CountsTokens,
  isConfirmed,
  spendToken,
  tokenFor,
  tokensUsed,
} from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { asSet } from "../../framework/resource/input-types";
import { unmetInputs } from "../../framework/resource/inputs";
import { sharedRead } from "../../framework/resource/shared-read";
import { hasHappened } from "../../framework/resource/state";
import { note, Patch, refuse, runEvent, Step } from "../../framework/resource/steps";

type Hosts = readonly NameserverHost[];
type ProfileContext = PlanContext<{ alias: string; nameservers: Hosts; confirmChange?: string }, object, CountsTokens>;

const EDITED = runEvent("the profile's nameservers were edited");

/** Only a domain's details give its nameservers. */
const allDomains = sharedRead(async (api) => {
  const found = await Promise.all((await api.domains.list()).map(({ domain }) => api.domains.find(domain)));
  return found.filter(isHeld);
});

export const namesOf = (hosts: Hosts): string[] => sortedNames(hosts.map(({ hostname }) => hostname));

/** An address that the API does not show is compared with what the program last declared. */
function isEdited(context: ProfileContext, found: Hosts): boolean {
  const { resource, inputs, before } = context;
  const differs = unmetInputs(resource.inputs, { nameservers: found }, { nameservers: inputs.nameservers }).length > 0;
  return differs || (before.id !== "" && context.changed("nameservers"));
}

function guardFor(context: ProfileContext, found: Hosts, wanted: Hosts, users: string): Step {
  const { inputs, before } = context;
  const token = tokenFor(
    JSON.stringify([inputs.alias?.toLowerCase(), asSet([...wanted]), users, tokensUsed(before.owned)]),
  );
  const hasNewHosts = !isSameHosts(namesOf(found), namesOf(wanted));
  if (isConfirmed(context, token)) {
    const says = hasNewHosts
      ? `Edits the hosts of a profile that these domains use, by confirmChange: ${users}. They may move with it, with no check of DNSSEC or records, or stay on the old hosts. Run \`pulumi up --refresh\` in each stack that has one, and check the others in the control panel.`
      : `Edits the addresses of a profile that these domains use, by confirmChange: ${users}. Keep the old addresses answering for two days, and check that the registry has the new ones.`;
    return note(says, { loses: true });
  }
  const remedy = hasNewHosts
    ? "New hosts may move them all at once, with no check of DNSSEC or records. Keep the hosts as they were, declare a second NameserverProfile with the new ones, and give each Domain its alias. To edit this profile all the same,"
    : "A wrong address takes them down. Once the nameservers answer at the new addresses,";
  return refuse(
    `Nothing was changed: these domains use this profile: ${users}. ${remedy} ${askForToken(context, token)}`,
  );
}

/** The profile's `steps`, behind the guard that they need. `found` are the nameservers that it has now. */
export async function guardUsers<W extends CountsTokens, V>(
  context: ProfileContext,
  found: Hosts | undefined,
  steps: Step<W, V>[],
): Promise<Step<W, V>[]> {
  const wanted = context.inputs.nameservers;
  if (!found || hasHappened(context.state, EDITED)) return steps;
  const unknown =
    "The nameservers are not known yet. If they change while a domain uses this profile, `up` will stop here.";
  if (!wanted) return [note(unknown, { unknown: true }), ...steps];
  if (!steps.some(({ kind }) => kind === "write") || !isEdited(context, found)) return steps;
  const users = (await context.shared(allDomains).get(context.freshness))
    .filter(({ nameservers }) => isSameHosts(nameservers, namesOf(found)))
    .map(({ domain }) => domain);
  const guards = users.length > 0 ? [guardFor(context, found, wanted, sortedNames(users).join(", "))] : [];
  const first = { event: EDITED, owned: guards.length > 0 ? spendToken(context.before.owned) : {} } as Patch<W, V>;
  return [...guards, ...steps.map((step) => (step.kind === "write" ? { ...step, first } : step))];
}
