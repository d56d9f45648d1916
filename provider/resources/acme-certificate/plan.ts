// Whether an AcmeCertificate needs a new certificate, and the order for it. order.ts sees that order through.
import { accountOf, authorityOf } from "../../acme/authority";
import { LETS_ENCRYPT } from "../../acme/directory-setting";
import { isAcmeRefusal } from "../../acme/errors";
import { covers } from "../../dns/records/names";
import { describeChanges } from "../../framework/resource/changes";
import { askForToken, isConfirmed, tokenFor } from "../../framework/resource/confirm-change";
import { sameValue } from "../../framework/resource/field";
import { hasHappened } from "../../framework/resource/state";
import { isRefused, note, own, refuse, Sender, warning, write } from "../../framework/resource/steps";
import { Place } from "../../issuance/obstacles";
import { digestOf } from "../../shared/digest";
import { renewalIdOf } from "../../x509/chain";
import { makeCsr } from "../../x509/csr";
import { newKey } from "../../x509/key";
import { placeChallenges } from "./challenges";
import { checkOrder, faultsOfRequest } from "./checks";
import { AcmeContext, AcmeStep, Inputs, ORDER_FAILED, REORDERS, WantedCertificate } from "./fields";
import { unlessRefused } from "./giving-up";
import { planOpenOrder, takeTurn } from "./order";
import { isDue, requestOf } from "./renewal";
import { describeCertificate } from "./revocation";
import { planRemoval } from "./rounds";
import { describeStandIns } from "./stand-ins";

const LONGEST_COMMON_NAME = 64;

const NO_REVOCATION = { revokeOnDelete: false, revocationReason: "unspecified" };
const REVOCATION_INPUTS = ["revokeOnDelete", "revocationReason"] as const;

export async function plan(context: AcmeContext): Promise<AcmeStep[]> {
  const { issued, order, failure } = context.state.owned;
  const request = requestOf(context);
  if (!request) {
    const says = `${issued ? "May issue" : "Issues"} a free certificate whose names or key are not known yet.`;
    return [note(says, { unknown: true }), ...planMove(context)];
  }
  if (failure && hasHappened(context.state, ORDER_FAILED)) return [refuse(failure.reason)];
  const accountKeyPem = context.inputs.accountKeyPem ?? order?.accountKeyPem;
  if (order && !(sameValue(order.request, request) && order.accountKeyPem === accountKeyPem))
    return [own({ owned: { order: undefined } })];
  if (!order && sameValue(issued?.request, request) && !(await isDue(context)))
    return [
      own({ owned: { failure: undefined } }),
      ...describeChanges(
        context,
        context.before.id ? REVOCATION_INPUTS.filter(context.changed) : [],
        { ...NO_REVOCATION, ...context.olds },
        { ...NO_REVOCATION, ...context.inputs },
      ),
      ...(await planRemoval(context)),
    ];
  const isLimited = Date.now() < (failure?.retryAt ?? 0) && failure?.accountDigest === digestOf(accountKeyPem ?? "");
  if (isLimited && sameValue(failure.request, request)) return [refuse(failure.reason)];

  const faults = order ? [] : await faultsOfRequest(context, request);
  if (faults.length > 0) return faults.map((fault) => refuse(fault));
  const { places, refusals } = await placeChallenges(context, request.names);
  const locked = await takeTurn(context, [...places.values()]);
  const steps =
    refusals.length > 0
      ? refusals
      : order
        ? await planOpenOrder(locked, order, places)
        : await planOrder(locked, request, [...places.values()]);
  const isStuck = steps.some((step) => isRefused(step) && !step.atPreview);
  return [
    ...(isStuck ? planMove(context) : describe(context, request)),
    ...steps.map((step) => ({ ...step, keepsLock: true })),
  ];
}

function describe(context: AcmeContext, request: WantedCertificate): AcmeStep[] {
  const { before } = context;
  const from = `from ${authorityOf(context).host}`;
  const says = sameValue(before.owned.issued?.request, request)
    ? `Renews the free certificate that expires on ${before.observed.expirationDate}, ${from}.`
    : `Gets a free certificate for ${request.names.join(", ")} ${from}.`;
  const dropped = before.owned.issued?.request.names.filter((name) => !covers(request.names, name)) ?? [];
  const warnings = dropped.length > 0 ? [warning(`The new certificate no longer covers ${dropped.join(", ")}.`)] : [];
  if (before.owned.issued && context.inputs.revocationReason === "keyCompromise")
    warnings.push(
      warning(
        `An update revokes nothing, so ${describeCertificate(before)} stays valid. If its key has leaked, run this with --replace instead. If that is done, remove revocationReason.`,
      ),
    );
  return [note(says), ...warnings, ...planMove(context)];
}

/** Browsers trust no certificate of a staging directory, so a setting that slips in must not replace one that they do. */
function planMove(context: AcmeContext): AcmeStep[] {
  const { before } = context;
  const [from, to] = [before.owned.issued?.request.directory, authorityOf(context).url];
  if (from === undefined || from === to) return [];
  const token = tokenFor(`${before.observed.certificatePem} ${to}`);
  return [
    from !== LETS_ENCRYPT || isConfirmed(context, token)
      ? note(`Replaces the certificate from ${from} by one from ${to}.`, { loses: true })
      : refuse(
          `Nothing was changed: the present certificate is from Let's Encrypt, and browsers may not trust one from ${to}. Restore mijnhost:acmeDirectory or, if this is meant, ${askForToken(context, token)}`,
        ),
  ];
}

async function makeRequest({ names, keyType }: WantedCertificate, csrPem: string | undefined) {
  if (!keyType) return { csrPem: csrPem as string, privateKeyPem: "" };
  const privateKeyPem = await newKey(keyType);
  const CN = names.find((name) => !name.startsWith("*") && name.length <= LONGEST_COMMON_NAME);
  return { privateKeyPem, csrPem: await makeCsr(privateKeyPem, { CN }, names) };
}

async function planOrder(context: AcmeContext, request: WantedCertificate, places: Place[]): Promise<AcmeStep[]> {
  const checks = await checkOrder(context, request, places);
  if (checks.some(isRefused)) return checks;
  const { owned, observed } = context.state;
  const send = async (sender: Sender) => {
    const { accountKeyPem, csrPem } = context.inputs as Inputs;
    const { issued } = owned;
    const isSameAccount = issued?.accountKeyPem === accountKeyPem && issued.request.directory === request.directory;
    const succeeds = isSameAccount && issued.renewalInfoUrl && sameValue(issued.request.names, request.names);
    const replaces = succeeds ? renewalIdOf(observed.certificatePem as string) : undefined;
    const account = accountOf(context, accountKeyPem, isSameAccount ? issued.accountUrl : undefined);
    const place = (more: { replaces?: string }) =>
      account.placeOrder(sender, request.names, { profile: request.profile, ...more });
    const { url, authorizations } = await place({ replaces }).catch((error: unknown) => {
      if (replaces && isAcmeRefusal(error) && !isAcmeRefusal(error, "rateLimited", "accountDoesNotExist"))
        return place({});
      throw error;
    });
    const order = {
      request,
      accountKeyPem,
      accountUrl: await account.url(),
      url,
      authorizations,
      answered: [],
      ...(await makeRequest(request, csrPem)),
    };
    return { owned: { order, failure: undefined } };
  };
  const round = context.state.thisRun.filter((event) => REORDERS.includes(event)).length;
  return [
    ...checks,
    ...(await describeStandIns(context, request.names, places)),
    write("the order of the certificate", { round, send: unlessRefused(context, request, send) }),
  ];
}
