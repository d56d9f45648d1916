import { X509Certificate } from "node:crypto";
import { CertificatePackage } from "../api/types";
import { MijnHostError } from "../shared/errors";
import { memoized } from "../shared/memoized";

export const DAY_MS = 86_400_000;

function read(pem: string) {
  try {
    const { publicKey, validFrom, validTo, serialNumber, subjectAltName = "" } = new X509Certificate(pem);
    return {
      publicKey: publicKey.export({ type: "spki", format: "der" }).toString("base64"),
      hostNames: subjectAltName.split(", ").flatMap((name) => /^DNS:(.*)/.exec(name)?.[1]?.toLowerCase() ?? []),
      serial: serialNumber.toLowerCase(),
      validity: { from: Date.parse(validFrom), to: Date.parse(validTo) },
    };
  } catch {
    throw new MijnHostError(
      "The certificate that was issued is not readable PEM. Download a paid one from the control panel, and report this.",
    );
  }
}

const parse = memoized(read);

/** DER, in base64. */
export const publicKeyOf = (pem: string): string => parse(pem).publicKey;

export const hostNamesOf = (pem: string): string[] => parse(pem).hostNames;

export const serialOf = (pem: string): string => parse(pem).serial;

export const validityOf = (pem: string): { from: number; to: number } => parse(pem).validity;

export const isIssued = (found: CertificatePackage): found is CertificatePackage & { certificatePem: string } =>
  found.certificatePem !== undefined && found.certificateStatus?.toUpperCase() !== "REQ" && !isDead(found);

/** Only `REQ` and `ACT` are documented; these codes read as the end of a request. */
export function isDead(found: { certificateStatus?: string; certificatePem?: string }): boolean {
  const { certificateStatus: status = "", certificatePem } = found;
  // With a PEM, it is the certificate that has expired, and not the request.
  return /^(FAI|REJ|CAN|REV|DEL|ERR)/i.test(status) || (/^EXP/i.test(status) && !certificatePem);
}

const tidyPem = (pem = "") => (pem ? `${pem.replace(/\r\n?/g, "\n").trim()}\n` : "");

export function issuedOutputs(
  found: Pick<CertificatePackage, "intermediatePem" | "rootPem" | "expirationDate"> & { certificatePem: string },
) {
  const certificatePem = tidyPem(found.certificatePem);
  const intermediatePem = tidyPem(found.intermediatePem);
  return {
    certificatePem,
    intermediatePem,
    rootPem: tidyPem(found.rootPem),
    fullChainPem: certificatePem + intermediatePem,
    expirationDate: found.expirationDate ?? new Date(validityOf(certificatePem).to).toISOString().slice(0, 10),
  };
}
