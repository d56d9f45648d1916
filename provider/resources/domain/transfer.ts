// What a transfer does to the domain's DNS. It is checked before the order, as the zone cannot be filled until afterwards.
import { isMijnHosts, isOwnProfile, isSameHosts } from "../../dns/moves/nameservers";
import { afterDsRemoval, readDelegationTtl, showsDs } from "../../dns/moves/safe-order";
import { parseSet, RecordSet } from "../../dns/records/record-set";
import { describeArrival } from "../../dns/steps/bringing-along";
import { askLive, delegation, describeSilence } from "../../dns/steps/live";
import { note, Step, warning } from "../../framework/resource/steps";
import { attempt } from "../../shared/errors";
import { guardFor, tokenSpentBy } from "./delegation";
import { DomainContext } from "./fields";
import { declaredHosts } from "./settings";
import { startingTemplates } from "./starting-template";

/** The hosts that the order asks for. Undefined for mijn.host's own. */
export async function destination({ api, program, inputs: { nameserverProfile: alias } }: DomainContext) {
  if (isOwnProfile(alias)) return undefined;
  const profiles = await api.nameservers.list();
  const profile = profiles.find((each) => (alias ? each.alias.toLowerCase() === alias.toLowerCase() : each.isDefault));
  const hosts = declaredHosts(program, alias)?.hosts ?? profile?.nameservers.map(({ hostname }) => hostname);
  if (isOwnProfile(profile?.alias) || (hosts?.length && hosts.every(isMijnHosts))) return undefined;
  return hosts ?? (alias === undefined ? undefined : []);
}

/** While its id is not known, the template is one of those that this run creates. One that is named for the domain goes first. */
async function compareWithTemplate(context: DomainContext, name: string): Promise<Step[]> {
  const { dnsTemplateId } = context.inputs;
  const candidates = await startingTemplates(context, dnsTemplateId, !context.known("dnsTemplateId"));
  const named = candidates.filter(({ alias, origin }) => origin === name || alias?.toLowerCase() === name);
  const templates = named.length > 0 ? named : candidates;
  const inZone = (set: RecordSet) =>
    [attempt(() => parseSet(set, name))].filter((each): each is RecordSet => !(each instanceof Error));
  const comparisons = [];
  for (const { alias, sets } of templates) {
    if (!sets)
      return [
        note(`The template's records are not known yet, so any record of ${name} may stop resolving.`, {
          unknown: true,
          loses: true,
        }),
      ];
    const source = alias === undefined ? "a DNS template" : `the template "${alias}"`;
    const remedy = `Add it to ${alias === undefined ? "a DnsTemplate, and give its templateId as dnsTemplateId" : "that template"} before the order. \`mijnhost zone scan ${name}\` prints the records.`;
    comparisons.push(await describeArrival(context, name, { sets: sets.flatMap(inZone), source, remedy }));
  }
  const [closest = []] = comparisons.sort((a, b) => a.length - b.length);
  const says = `It is not known yet which of this run's ${templates.length} templates ${name} gets, so any of its records may stop resolving. To compare the right one, give it the domain's name as its alias.`;
  return templates.length > 1 ? [note(says, { unknown: true, loses: true }), ...closest] : closest;
}

async function checkDnssec(context: DomainContext, name: string, hosts: string[]) {
  if (await showsDs(context, name)) {
    const reason = `DNS shows a DS record for ${name}, so a transfer to other nameservers would take it down for validating resolvers. Have the present registrar turn DNSSEC off, while the DNS host goes on signing. If that is done now, you can transfer from ${await afterDsRemoval(context, name)}.`;
    return { guards: [guardFor(context, reason)], notes: [] };
  }
  const keys = await askLive(context, name, (dns) => delegation().servedKeys(dns, name, hosts));
  const says = !keys
    ? `DNS could not show whether ${name} uses DNSSEC. If it does, have the present registrar turn that off a day before the transfer.`
    : keys.flat().length > 0 &&
      `The present nameservers sign ${name}. If its DS record was removed less than a day ago, resolvers may still hold it, and the transfer takes the domain down for them.`;
  return { guards: [], notes: says ? [warning(says)] : [] };
}

/** The steps before the order of a transfer, and what to save with that order. */
export async function planTransfer(context: DomainContext, name: string) {
  const present = (await askLive(context, name, (dns) => delegation().hostsOf(dns, name))) ?? [];
  const registry = {
    signed: false,
    nameservers: present,
    transferring: true,
    delegationTtl: await readDelegationTtl(context, name),
  };
  if (!context.known("nameserverProfile")) {
    const says = `The nameservers are not known yet, so any record of ${name} may stop resolving.`;
    return { steps: [note(says, { unknown: true, loses: true })], owned: { registry } };
  }
  const hosts = await destination(context);
  const stays = hosts ? isSameHosts(hosts, present) : present.length > 0 && present.every(isMijnHosts);
  const { guards, notes } = stays ? { guards: [], notes: [] } : await checkDnssec(context, name, present);
  const steps = [
    ...guards,
    ...notes,
    ...(hosts ? [] : await compareWithTemplate(context, name)),
    ...describeSilence(context),
  ];
  return { steps, owned: { registry, ...tokenSpentBy(context, guards) } };
}
