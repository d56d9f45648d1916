// What a Certificate and its CertificateValidation both say of a paid package.
import { CertificatePackage } from "../api/types";
import { DAY_MS } from "../x509/certificate";

const WARNING_DAYS = 21;

export const repurchaseHint = (id: string): string => `To buy another, set allowRepurchase: "${id}".`;

export const deadRefusal = ({ certificateId: id, certificateStatus }: CertificatePackage): string =>
  `The certificate ${id} has the status ${certificateStatus} and will not be issued. Ask mijn.host to restart it. ${repurchaseHint(id)}`;

/** Whether it is time to warn. A renewal window may open sooner than that. */
export const isNearExpiry = (expirationDate: string, windowDays = 0): boolean =>
  Date.now() >= Date.parse(expirationDate) - Math.max(windowDays, WARNING_DAYS) * DAY_MS;
