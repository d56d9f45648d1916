// What the approach of the expiry date means: a warning, a purchase, or a failure.
import { validationRows } from "../../dns/records/validation-rows";
import { except } from "../../dns/steps/validation";
import { ReasonToPlan } from "../../framework/resource/lifecycle";
import { isNearExpiry } from "../../issuance/paid-package";
import { asksRetry } from "../../orders/order";
import { DAY_MS, validityOf } from "../../x509/certificate";
import { CertificateState, Inputs } from "./fields";

/** A package that is paid this much longer than its certificate is valid can be reissued, so buying needs consent. */
const PAID_WELL_PAST_DAYS = 60;
/** The longest lifetimes that the Baseline Requirements allow, each until a date, less the day that authorities keep free. */
const LIFETIMES = [
  { days: 199, until: Date.UTC(2027, 2, 15) },
  { days: 99, until: Date.UTC(2029, 2, 15) },
  { days: 46, until: Infinity },
];
const DEFAULT_WINDOW_DAYS = 30;
const FAILURE_DAYS = 7;

const REMEDIES =
  "Either reissue it in the control panel and then run `pulumi up`, or set renewByPurchase: true to buy a new package.";

export type RenewalPolicy = Partial<Pick<Inputs, "renewBeforeDays" | "renewByPurchase">>;

interface Issued {
  certificatePem?: string;
  expirationDate?: string;
  packageEndDate?: string;
}

export interface Renewal {
  /** How many days before the expiry the window opens. Absent: it is never renewed. */
  windowDays?: number;
  /** Only a reissue can renew it, as its package is still paid for. */
  needsReissue?: boolean;
  /** It is inside the window, or close enough to its expiry to warn of. */
  near?: boolean;
  /** `up` buys its successor. */
  due?: boolean;
  /** `up` fails, as it may not buy and time is running out. */
  overdue?: boolean;
}

export function renewalOf({ certificatePem, expirationDate, packageEndDate }: Issued, policy: RenewalPolicy): Renewal {
  if (!certificatePem || !expirationDate) return {};
  const expiry = Date.parse(expirationDate);
  const within = (days: number) => Date.now() >= expiry - days * DAY_MS;
  const asked = policy.renewBeforeDays ?? (policy.renewByPurchase ? DEFAULT_WINDOW_DAYS : undefined);
  if (asked === undefined) return { near: isNearExpiry(expirationDate) };
  const { from, to } = validityOf(certificatePem);
  // A window near the whole lifetime would buy a certificate on every run.
  const windowDays = Math.min(asked, Math.floor((to - from) / DAY_MS / 2));
  // A package without an end date may well be paid for.
  const endsSoon = Date.parse(packageEndDate ?? "") - expiry <= PAID_WELL_PAST_DAYS * DAY_MS;
  const needsReissue = !policy.renewByPurchase && !endsSoon;
  return {
    windowDays,
    needsReissue,
    near: isNearExpiry(expirationDate, windowDays),
    due: !needsReissue && within(windowDays),
    overdue: needsReissue && within(FAILURE_DAYS),
  };
}

/** What buying a package at every renewal comes to, for a certificate that is issued today. */
export function describeYearlyCost(
  price: number,
  { renewByPurchase, renewBeforeDays = DEFAULT_WINDOW_DAYS }: RenewalPolicy,
): string {
  const days = LIFETIMES.find(({ until }) => Date.now() < until)?.days as number;
  const yearly = (price * 365) / (days - Math.min(renewBeforeDays, Math.floor(days / 2)));
  return renewByPurchase
    ? ` With renewByPurchase that is about €${Math.round(yearly)} a year, while certificates last ${days} days.`
    : "";
}

/** The PEM outputs are of the package that was current before, or of the present one before its reissue. */
const awaitsSuccessor = ({ owned, observed }: CertificateState): boolean =>
  !!observed.certificatePem &&
  (owned.issuedId !== owned.certificateId || observed.certificateStatus?.toUpperCase() === "REQ");

/** Once a successor is on its way, nothing more is bought and nothing fails. */
export function currentRenewal(policy: RenewalPolicy, state: CertificateState): Renewal {
  const renewal = renewalOf(state.observed, policy);
  return awaitsSuccessor(state) ? { near: renewal.near } : renewal;
}

/** A reissue is started in the control panel. It keeps the package's id, and needs a new validation. */
export const isReissuing = (state: CertificateState): boolean =>
  awaitsSuccessor(state) && state.owned.issuedId === state.owned.certificateId;

export function reasonToPlan(inputs: Partial<Inputs>, state: CertificateState): ReasonToPlan | undefined {
  const { waitForIssuance, validationZone, allowRepurchase, retryOrder } = inputs;
  const { owned, observed } = state;
  // Near the expiry a reissue is expected. Before that, only a refresh finds it.
  if (renewalOf(observed, inputs).near) return "pending";
  const rows = validationZone === undefined ? [] : validationRows(observed.validations ?? [], validationZone);
  if (isReissuing(state) && (waitForIssuance !== false || except(rows, owned.rows ?? []).length > 0)) return "drift";
  const mayBuy = allowRepurchase === owned.certificateId || (owned.order && asksRetry(retryOrder, owned));
  return mayBuy || owned.mismatch ? "pending" : undefined;
}

function describeExpiry({ expirationDate = "" }: Issued): string {
  const days = Math.ceil((Date.parse(expirationDate) - Date.now()) / DAY_MS);
  if (days < 0) return `The certificate expired on ${expirationDate}.`;
  return `The certificate expires on ${expirationDate}, ${days === 0 ? "today" : `in ${days} day${days > 1 ? "s" : ""}`}.`;
}

export const reissueOrBuy = (issued: Issued): string =>
  `${describeExpiry(issued)} Its package ${issued.packageEndDate ? `is paid until ${issued.packageEndDate}` : "may still be paid for"}, so nothing is bought. The API has no reissue. ${REMEDIES}`;

function expiryWarning(policy: RenewalPolicy, state: CertificateState): string | undefined {
  const { near, due, needsReissue, windowDays } = currentRenewal(policy, state);
  if (!near) return undefined;
  const expiry = describeExpiry(state.observed);
  if (awaitsSuccessor(state)) return `${expiry} Its successor is not issued yet.`;
  if (needsReissue)
    return `${reissueOrBuy(state.observed)} From ${FAILURE_DAYS} days before the expiry, \`pulumi up\` fails.`;
  if (due) return `${expiry} Its renewal is due, and \`pulumi up\` buys it.`;
  if (windowDays !== undefined) return `${expiry} It is renewed ${windowDays} days before that date.`;
  return `${expiry} Nothing renews it. ${REMEDIES}`;
}

export function renewalWarnings(policy: RenewalPolicy, state: CertificateState): string[] {
  const { windowDays = Infinity, near } = currentRenewal(policy, state);
  const shortened =
    !near && windowDays < (policy.renewBeforeDays ?? 0)
      ? `renewBeforeDays is more than half the certificate's lifetime, so its window opens ${windowDays} days before it expires.`
      : undefined;
  return [expiryWarning(policy, state) ?? shortened ?? []].flat();
}
