// Lifetimes run from 90 days down to 6, so all dates are shares of the lifetime.
import { authorityOf } from "../../acme/authority";
import { sameValue } from "../../framework/resource/field";
import { FailedRenewal } from "../../framework/resource/lifecycle";
import { timeText } from "../../shared/time-text";
import { validityOf } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { AcmeContext, AcmeState, WantedCertificate } from "./fields";

const [RENEWAL_SHARE, FAILURE_SHARE] = [1 / 3, 1 / 6];

/** Undefined while some of it is not known. */
export function requestOf(context: AcmeContext): WantedCertificate | undefined {
  const { dnsNames, csrPem, keyType = "p256", profile } = context.inputs;
  const directory = authorityOf(context).url;
  if (!context.known("dnsNames", "csrPem", "keyType", "profile", "preferredChain")) return undefined;
  const common = { directory, profile, preferredChain: context.inputs.preferredChain?.toLowerCase() };
  if (csrPem === undefined) return dnsNames && { ...common, names: [...new Set(dnsNames)].sort(), keyType };
  const { hostNames, fingerprint } = parseCsr(csrPem);
  return { ...common, names: hostNames, csrFingerprint: fingerprint };
}

/** When this share of the certificate's lifetime is left. */
function timeWithLeft(share: number, { observed }: AcmeState): number {
  const { from, to } = validityOf(observed.certificatePem as string);
  return to - (to - from) * share;
}

export async function isDue(context: AcmeContext): Promise<boolean> {
  const { state, before } = context;
  // A certificate that is due from its first moment must not be renewed without end.
  if (state.observed.certificatePem !== before.observed.certificatePem) return false;
  // The run that prepares a revocation must leave in state the certificate that is to be revoked.
  if (context.inputs.revocationReason === "keyCompromise" && context.changed("revocationReason")) return false;
  if (Date.now() >= timeWithLeft(RENEWAL_SHARE, state)) return true;
  const url = state.owned.issued?.renewalInfoUrl;
  return url !== undefined && Date.now() >= ((await authorityOf(context).windowOf(url)) ?? Infinity);
}

export function onFailedRenewal(context: AcmeContext): FailedRenewal | undefined {
  const { before } = context;
  const request = requestOf(context);
  if (!before.owned.issued || !sameValue(before.owned.issued.request, request)) {
    // An outage during an order, or a rate limit, can last for days. It must not fail every preview of the stack meanwhile.
    const { order, failure } = before.owned;
    const stuck = order ?? (failure?.retryAt === undefined ? undefined : failure);
    return stuck && sameValue(stuck.request, request) ? {} : undefined;
  }
  const failsFrom = timeWithLeft(FAILURE_SHARE, before);
  const warning = `The present certificate stays, and the next \`pulumi up\` tries again. From ${timeText(failsFrom)}, this fails the run.`;
  return Date.now() < failsFrom ? { warning } : {};
}

export function expiryWarnings(state: AcmeState): string[] {
  if (!state.owned.issued || Date.now() < timeWithLeft(FAILURE_SHARE, state)) return [];
  const verb = Date.now() < timeWithLeft(0, state) ? "expires" : "expired";
  return [
    `The certificate ${verb} on ${state.observed.expirationDate}, and its renewal is overdue. \`pulumi up\` tries it, and says what stops it.`,
  ];
}
