// The steps that change a held domain's nameservers and its DNSSEC key.
import { DnssecKey, DomainDetails } from "../../api/types";
import { durationText, isRunning, waitMs } from "../../dns/moves/cache-waits";
import { guardAgainst, Hazard } from "../../dns/moves/hazards";
import { isOwnProfile } from "../../dns/moves/nameservers";
import {
  hazardsOfMove,
  readDelegationTtl,
  readDsTtl,
  signingTooSoon,
  signingWithMove,
  signsFrom,
} from "../../dns/moves/safe-order";
import { describeSilence } from "../../dns/steps/live";
import { WritesToZoneFact } from "../../facts/zone-writes";
import { spendToken, tokensUsed } from "../../framework/resource/confirm-change";
import { Frozen, only } from "../../framework/resource/field";
import { hasHappened } from "../../framework/resource/state";
import { isRefused, later, note, own, refuse, warning } from "../../framework/resource/steps";
import { timeText } from "../../shared/time-text";
import { destination } from "./destination";
import { DomainContext, DomainStep, Registry, Settings, SWITCHES } from "./fields";
import { hazardsOfKey, judgeStandingKey, StandingKey } from "./keys";
import { keyIn } from "./observe";
import { updateStep } from "./update";

const TURN_OFF = { enabled: false };

/** The settings that the domain does not have yet. */
type Due = Pick<Settings, "nameserverProfile" | "dnssec">;

export interface DelegationPlan {
  steps: DomainStep[];
  /** DNSSEC is left for a later run, and this step says why. */
  postponed?: DomainStep;
}

const nameOf = ({ inputs }: DomainContext) => inputs.domainName as string;

/** The refusal of a change that has these hazards, or the losses that its token allows. */
export function guardFor(context: DomainContext, hazards: Hazard[]): DomainStep[] {
  const { domainName, nameserverProfile, dnssec } = context.inputs;
  const key = [dnssec?.enabled, dnssec?.flags, dnssec?.alg, dnssec?.pubKey];
  const change = [domainName, nameserverProfile?.toLowerCase(), key, tokensUsed(context.before.owned)];
  return guardAgainst(context, change, hazards);
}

/** A write that follows a guard has passed it, and so uses up the token. */
export const tokenSpentBy = ({ before }: DomainContext, guards: DomainStep[]) =>
  guards.length > 0 ? spendToken(before.owned) : {};

/** Whether the registry holds a key, while the program asks for the one of mijn.host's nameservers. */
const wantsOwnKey = ({ inputs: { dnssec } }: DomainContext, { signed }: Frozen<Registry>) =>
  signed && dnssec?.enabled === true && !keyIn(dnssec);

interface Change extends Due {
  /** The key at the registry is another host's, so it is removed first. */
  replacesKey: boolean;
  /** With the TTLs that are read before the change. */
  registry: Frozen<Registry>;
  guards: DomainStep[];
}

function writesFor(context: DomainContext, { nameserverProfile, dnssec, replacesKey, registry, guards }: Change) {
  const first = {
    ...tokenSpentBy(context, guards),
    registry,
    ...(dnssec?.enabled && !replacesKey && { signedAt: keyIn(dnssec) ? undefined : Date.now() }),
  };
  const writes: DomainStep[] = [];
  // Only turning DNSSEC off is known to remove a key.
  if (replacesKey)
    writes.push(updateStep(context, "the removal of the key", { dnssec: TURN_OFF }, { dnssec: TURN_OFF }, first));
  const settings = only({ nameserverProfile, dnssec }, ["nameserverProfile", "dnssec"]);
  const names = Object.keys(settings).join(", ");
  const update = { nameserver: nameserverProfile, dnssec: dnssec && { ...dnssec, protocol: keyIn(dnssec) && 3 } };
  if (names) writes.push(updateStep(context, `the change to the ${names}`, update, settings, first));
  return writes;
}

/** The wait after the DS record goes depends on its TTL, which can only be read while it is there. */
async function withDsTtl(context: DomainContext, registry: Frozen<Registry>, removesKey: boolean) {
  return registry.signed && removesKey ? { ...registry, dsTtl: await readDsTtl(context, nameOf(context)) } : registry;
}

/** What comes with a move to mijn.host's own nameservers. */
function planSwitch(context: DomainContext): DomainStep[] {
  const name = nameOf(context);
  const steps: DomainStep[] = [
    note(
      `The API takes no records for ${name} until it has switched to mijn.host's nameservers. So from the switch until its records are written and published, they serve whatever zone they hold, which may be empty. A DnsZone that depends on this Domain keeps that gap to minutes.`,
      { loses: true },
    ),
  ];
  // A resource that depends on this Domain is met only after it, so one that has been met already does not.
  const early = context.program.findAll(WritesToZoneFact, name).find(({ changes }) => changes);
  if (early)
    steps.push(
      refuse(
        `Nothing was changed: the ${early.resourceName} would write its records before ${name} has switched. Give it this Domain in dependsOn.`,
      ),
    );
  if (!hasHappened(context.state, SWITCHES)) steps.push(own({ owned: { switchedAt: Date.now() }, event: SWITCHES }));
  return steps;
}

/** New nameservers, and with them any change to DNSSEC. */
async function planMove(context: DomainContext, domain: DomainDetails, before: Frozen<Registry>, due: Due) {
  const name = nameOf(context);
  const switches = isOwnProfile(due.nameserverProfile) && !domain.managedDns;
  const replacesKey = switches && wantsOwnKey(context, before);
  const dnssec = replacesKey ? context.inputs.dnssec : due.dnssec;
  const hazards = await hazardsOfMove(context, name, before);
  if (dnssec?.enabled) {
    const hosts = await destination(context);
    const signers = { hosts: hosts ?? [], areOwn: !hosts, arePresent: false };
    hazards.push(await signingWithMove(context, name), ...(await hazardsOfKey(context, name, signers, keyIn(dnssec))));
  }
  const guards = guardFor(context, hazards);
  const registry = {
    ...(await withDsTtl(context, before, replacesKey || dnssec?.enabled === false)),
    delegationTtl: await readDelegationTtl(context, name),
  };
  const overlap = `The old nameservers must go on serving ${name} for up to ${durationText(waitMs("delegation", registry.delegationTtl))}. DNSSEC can be turned on after that.`;
  return [
    ...guards,
    note(overlap),
    ...(switches ? planSwitch(context) : []),
    ...describeSilence(context),
    ...writesFor(context, { nameserverProfile: due.nameserverProfile, dnssec, replacesKey, registry, guards }),
  ];
}

/** Signing too soon after new nameservers is refused. If a transfer brought those, it is left for a later run instead. */
async function judgeSigning(
  context: DomainContext,
  domain: DomainDetails,
  registry: Frozen<Registry>,
  key?: DnssecKey,
): Promise<{ guards?: DomainStep[]; postponed?: DomainStep }> {
  const name = nameOf(context);
  const wait = await signsFrom(context, name, registry);
  const signers = { hosts: domain.nameservers, areOwn: domain.managedDns, arePresent: !wait };
  const hazards = [...(wait ? [signingTooSoon(name, wait)] : []), ...(await hazardsOfKey(context, name, signers, key))];
  const guards = guardFor(context, hazards);
  const refusal = guards.find(isRefused);
  if (refusal && wait && registry.oldDelegation?.byTransfer) {
    const says = `DNSSEC stays off while resolvers may still ask the old nameservers. The first \`pulumi up\` from ${timeText(wait.until)} turns it on.`;
    return { postponed: later(says) };
  }
  // Nobody has edited anything for this run, which may be the nightly job, so it must go on.
  if (refusal && context.before.owned.deferred && !context.changed("dnssec"))
    return {
      postponed: { ...later(refusal.reason.replace(/^Nothing was changed\./, "DNSSEC stays off.")), warns: true },
    };
  return { guards };
}

/** A change to DNSSEC on the present nameservers, if there is one. */
async function planDnssec(context: DomainContext, domain: DomainDetails, before: Frozen<Registry>, due: Due) {
  const name = nameOf(context);
  const standing: StandingKey =
    domain.managedDns && wantsOwnKey(context, before) ? await judgeStandingKey(context, name, domain) : {};
  const replacesKey = standing.isStale ?? false;
  const wanted = replacesKey ? context.inputs.dnssec : due.dnssec;
  const { guards = [], postponed } = wanted?.enabled ? await judgeSigning(context, domain, before, keyIn(wanted)) : {};
  const dnssec = postponed ? undefined : wanted;
  const turnsOff = dnssec?.enabled === false;
  const registry = await withDsTtl(context, before, replacesKey || turnsOff);

  const steps = [...guards];
  // Where DNS is blocked, every key may be stale. That is said only when the setting is new, and not in every run.
  const isNewSetting = context.changed("dnssec") || context.before.owned.deferred;
  if (standing.says && (replacesKey || isNewSetting)) steps.push(warning(standing.says));
  if (turnsOff && before.signed) {
    const longestWait = durationText(waitMs("ds", registry.dsTtl));
    steps.push(note(`Turns DNSSEC off. The nameservers can be changed ${longestWait} later at the latest.`));
  }
  steps.push(...describeSilence(context), ...writesFor(context, { dnssec, replacesKey, registry, guards }));
  return { steps, postponed };
}

export async function planDelegation(
  context: DomainContext,
  domain: DomainDetails,
  registry: Frozen<Registry>,
  due: Due,
): Promise<DelegationPlan> {
  if (due.nameserverProfile === undefined) return planDnssec(context, domain, registry, due);
  return { steps: await planMove(context, domain, registry, due) };
}

/** While `nameserverProfile` is not known, a preview cannot tell whether `up` will refuse. */
export function describeUnknownMove(
  { known, inputs }: DomainContext,
  { signed, oldDs }: Frozen<Registry>,
): DomainStep[] {
  const says = `nameserverProfile is not known yet. If it changes the nameservers, \`up\` will stop here, as ${inputs.domainName} uses DNSSEC or may have done so lately.`;
  return !known("nameserverProfile") && (signed || isRunning(oldDs))
    ? [note(says, { unknown: true, warns: true })]
    : [];
}
