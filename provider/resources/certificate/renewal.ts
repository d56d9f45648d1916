import { DAY_MS, validityOf } from "../../x509/certificate";

/** A package that is paid this much longer than its certificate is valid should be reissued, not bought again. */
const PAID_WELL_PAST_DAYS = 60;

interface Issued {
  certificatePem?: string;
  expirationDate?: string;
  packageEndDate?: string;
}

export interface Renewal {
  due: boolean;
  warning?: string;
}

export function renewalOf(
  { certificatePem, expirationDate, packageEndDate }: Issued,
  renewBeforeDays: number | undefined,
): Renewal {
  if (renewBeforeDays === undefined || !certificatePem || !expirationDate) return { due: false };
  const { from, to } = validityOf(certificatePem);
  // A window near the whole lifetime would buy a certificate on every run.
  const days = Math.min(renewBeforeDays, Math.floor((to - from) / DAY_MS / 2));
  const expiry = Date.parse(expirationDate);
  if (!(Date.now() >= expiry - days * DAY_MS)) {
    const shortened = `renewBeforeDays is more than half the certificate's lifetime, so it is renewed ${days} days before it expires.`;
    return { due: false, warning: days < renewBeforeDays ? shortened : undefined };
  }
  if (Date.parse(packageEndDate ?? "") - expiry > PAID_WELL_PAST_DAYS * DAY_MS) {
    return {
      due: false,
      warning: `The certificate expires on ${expirationDate}, but its package is paid until ${packageEndDate}, so nothing is bought. The API has no reissue: reissue it in the control panel, then run \`pulumi refresh\`.`,
    };
  }
  return { due: true };
}
