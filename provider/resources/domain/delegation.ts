// The steps that change a held domain's nameservers and its DNSSEC key.
import { DomainUpdate } from "../../api/domains";
import { DomainDetails } from "../../api/types";
import { describeEnd, durationText, isRunning, waitMs } from "../../dns/moves/cache-waits";
import {
  readDelegationTtl,
  readDsTtl,
  signsFrom,
  unlessConfirmed,
  whyNotMove,
  whyNotSignWithMove,
  whyNotSignYet,
} from "../../dns/moves/safe-order";
import { describeSilence } from "../../dns/steps/live";
import { recordsClaim } from "../../dns/steps/zones";
import { Frozen } from "../../framework/resource/field";
import { note, own, refuse, warning } from "../../framework/resource/steps";
import { DomainContext, DomainStep, Registry, Settings, Wait } from "./fields";
import { checkKey, judgeStandingKey, StandingKey } from "./keys";
import { isOwnProfile, keyIn } from "./observe";
import { updateStep } from "./update";

const TURN_OFF = { enabled: false };

export const changeOf = ({ inputs, before }: DomainContext): unknown => [
  inputs.domainName,
  inputs.nameserverProfile?.toLowerCase(),
  inputs.dnssec,
  before.owned.confirmations ?? 0,
];

/** What uses up the token. */
export const spendToken = ({ before }: DomainContext, guards: DomainStep[]) =>
  guards.length > 0 ? { confirmations: (before.owned.confirmations ?? 0) + 1 } : {};

const describeGap = (name: string) =>
  note(
    `The API takes no records for ${name} until it has switched to mijn.host's nameservers. So from the switch until its records are written and published, they serve whatever zone they hold, which may be empty. A DnsZone that depends on this Domain keeps that gap to minutes.`,
    { loses: true },
  );

export interface DelegationPlan {
  steps: DomainStep[];
  /** DNSSEC is left for a run after this wait. */
  deferred?: Frozen<Wait>;
}

/** `due` are the settings that the domain does not have yet. */
export async function planDelegation(
  context: DomainContext,
  domain: DomainDetails,
  registry: Frozen<Registry>,
  due: Pick<Settings, "nameserverProfile" | "dnssec">,
): Promise<DelegationPlan> {
  const name = context.inputs.domainName as string;
  const { dnssec: wanted } = context.inputs;
  const moves = due.nameserverProfile !== undefined;
  const switches = isOwnProfile(due.nameserverProfile) && !domain.managedDns;
  const wantsOwnKey = wanted?.enabled && !keyIn(wanted) && registry.signed && (moves ? switches : domain.managedDns);
  const standing: StandingKey = !wantsOwnKey
    ? {}
    : moves
      ? { isStale: true }
      : await judgeStandingKey(context, name, domain);
  let dnssec = standing.isStale ? wanted : due.dnssec;

  const from = dnssec?.enabled && !moves ? await signsFrom(context, name, registry) : undefined;
  const early = from && unlessConfirmed(context, changeOf(context), whyNotSignYet(name, describeEnd(from)));
  const deferred = early?.kind === "refuse" && registry.oldDelegation?.byTransfer ? from : undefined;
  if (deferred) dnssec = undefined;
  const reason =
    moves &&
    ((await whyNotMove(context, name, registry, "keep the nameservers as they were")) ??
      (dnssec?.enabled && (await whyNotSignWithMove(context, name))));
  const guards = reason ? [unlessConfirmed(context, changeOf(context), reason)] : early && !deferred ? [early] : [];

  const hasty = context.claims.holders(recordsClaim(name)).find(({ step }) => step === "change");
  const turnsOff = registry.signed && (standing.isStale || dnssec?.enabled === false);
  const ttls = {
    ...(turnsOff && { dsTtl: await readDsTtl(context, name) }),
    ...(moves && { delegationTtl: await readDelegationTtl(context, name) }),
  };
  const first = {
    ...spendToken(context, guards),
    registry: { ...registry, ...ttls },
    ...(dnssec?.enabled && !standing.isStale && { signedAt: keyIn(dnssec) ? undefined : Date.now() }),
  };
  const changes: DomainUpdate = {
    nameserver: due.nameserverProfile,
    dnssec: dnssec && { ...dnssec, protocol: keyIn(dnssec) && 3 },
  };
  const sent = { ...(moves && { nameserverProfile: due.nameserverProfile }), ...(dnssec && { dnssec }) };
  const steps: (DomainStep | false | "" | undefined)[] = [
    ...guards,
    // Where DNS is blocked, a key that may be stale is named only when the setting is new.
    standing.says &&
      (standing.isStale || context.changed("dnssec") || context.before.owned.deferred) &&
      warning(standing.says),
    dnssec?.enabled === false &&
      registry.signed &&
      !moves &&
      note(
        `Turns DNSSEC off. The nameservers can be changed ${durationText(waitMs("ds", ttls.dsTtl))} later at the latest.`,
      ),
    moves &&
      guards.length === 0 &&
      note(
        `The old nameservers must go on serving ${name} for up to ${durationText(waitMs("delegation", ttls.delegationTtl))}. DNSSEC can be turned on after that.`,
      ),
    switches && describeGap(name),
    switches &&
      hasty &&
      refuse(
        `Nothing was changed: the ${hasty.name} would write its records before ${name} has switched. Give it this Domain in dependsOn.`,
      ),
    switches &&
      (context.state.owned.switchedAt ?? 0) < context.claims.startedAt &&
      own({ owned: { switchedAt: Date.now() } }),
    ...(dnssec?.enabled && !moves
      ? await checkKey(context, name, domain.nameservers, domain.managedDns, keyIn(dnssec))
      : []),
    ...describeSilence(context),
    // Only turning DNSSEC off is known to remove a key.
    standing.isStale &&
      updateStep(context, "the removal of the key", { dnssec: TURN_OFF }, { dnssec: TURN_OFF }, first),
    (moves || dnssec) && updateStep(context, `the change to the ${Object.keys(sent).join(", ")}`, changes, sent, first),
  ];
  return { steps: steps.filter((step): step is DomainStep => Boolean(step)), deferred };
}

/** While `nameserverProfile` is not known, a preview cannot tell whether `up` will refuse. */
export function describeUnknownMove(
  { known, inputs }: DomainContext,
  { signed, oldDs }: Frozen<Registry>,
): DomainStep[] {
  const says = `nameserverProfile is not known yet. If it changes the nameservers, \`up\` will stop here, as ${inputs.domainName} uses DNSSEC or has just done so.`;
  return !known("nameserverProfile") && (signed || isRunning(oldDs))
    ? [note(says, { unknown: true, warns: true })]
    : [];
}
