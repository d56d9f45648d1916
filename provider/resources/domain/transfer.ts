// What a transfer does to the domain's DNS. It is checked before the order, as the zone cannot be filled until afterwards.
import { Hazard } from "../../dns/moves/hazards";
import { isMijnHosts, isSameHosts } from "../../dns/moves/nameservers";
import { afterDsRemoval, dsNotKnown, lookUpDs, readDelegationTtl } from "../../dns/moves/safe-order";
import { parseSet, RecordSet } from "../../dns/records/record-set";
import { describeArrival } from "../../dns/steps/bringing-along";
import { askLive, delegation, describeSilence } from "../../dns/steps/live";
import { note, Step, warning } from "../../framework/resource/steps";
import { attempt } from "../../shared/errors";
import { destination } from "./destination";
import { DomainContext } from "./fields";
import { startingTemplates } from "./starting-template";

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

async function checkDnssec(
  context: DomainContext,
  name: string,
  hosts: string[],
): Promise<{ hazards?: Hazard[]; notes?: Step[] }> {
  const shown = await lookUpDs(context, name);
  if (shown === "not known") return { hazards: [dsNotKnown(name)] };
  if (shown === "yes") {
    const reason = `DNS shows a DS record for ${name}, so a transfer to other nameservers would take it down for validating resolvers. Have the present registrar turn DNSSEC off, while the DNS host goes on signing. If that is done now, you can transfer from ${await afterDsRemoval(context, name)}.`;
    return { hazards: [{ kind: "ds", reason }] };
  }
  const sets = await askLive(context, name, (dns) => delegation().presentKeys(dns, name, hosts));
  const says = !sets?.length
    ? `DNS could not show whether ${name} has used DNSSEC lately. If it has, wait until a day after its DS record was removed.`
    : sets.some(({ keys }) => keys.length > 0) &&
      `The present nameservers sign ${name}. If its DS record was removed less than a day ago, resolvers may still hold it, and the transfer takes the domain down for them.`;
  return { notes: says ? [warning(says)] : [] };
}

/** The steps before the order of a transfer, its hazards, and what to save with that order. */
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
    return { steps: [note(says, { unknown: true, loses: true })], hazards: [], registry };
  }
  const hosts = await destination(context);
  // A zone's own NS records may name its next hosts already, so only the registry can show that they stay.
  const delegated = (await askLive(context, name, (dns) => delegation().atRegistry(dns, name, "NS")))?.values ?? [];
  const stays = delegated.length > 0 && (hosts ? isSameHosts(hosts, delegated) : delegated.every(isMijnHosts));
  const { hazards = [], notes = [] } = stays ? {} : await checkDnssec(context, name, present);
  const steps = [...notes, ...(hosts ? [] : await compareWithTemplate(context, name)), ...describeSilence(context)];
  return { steps, hazards, registry, stays };
}
