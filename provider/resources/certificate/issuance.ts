// From a bought package to an issued certificate.
import { MijnHostClient } from "../../api/client";
import { CertificatePackage, ValidationEntry } from "../../api/types";
import { Context } from "../../framework/context";
import { isDead, isIssued, issuedOutputs, publicKeyOf } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { defaultApprover, describeApprover } from "./approver";
import { CertificateState, CertificateStep, CertificateWanted, Inputs } from "./fields";
import { noteMatchingKey } from "./keys";
import { hasKeyOf, uncoveredNames } from "./packages";
import { planValidationRows } from "./validation";

const repurchaseHint = (id: string) => `To buy another, set allowRepurchase: "${id}".`;

/** A wildcard and its apex are validated by the same record or file, which is listed once. */
function tidyValidations(entries: ValidationEntry[]): ValidationEntry[] {
  const sorted = entries.toSorted((a, b) => (a.hostName < b.hostName ? 1 : -1));
  const proof = ({ hostName, ...rest }: ValidationEntry) =>
    JSON.stringify([rest.dnsRecord?.includes(".") ? "" : hostName.replace(/^\*\./, ""), rest]);
  const distinct = sorted.filter(
    (entry, index) => sorted.findIndex((other) => proof(other) === proof(entry)) === index,
  );
  return distinct.reverse();
}

/** The CSR to hold the current package against. A change that waits for the renewal says nothing of it. */
const csrInForce = ({ csrPem }: Partial<Inputs>, { owned }: CertificateState) => (owned.waiting ? undefined : csrPem);

function takeCertificate(
  found: CertificatePackage & { certificatePem: string },
  { owned, observed }: CertificateState,
) {
  const held = owned.issuedId === found.certificateId && observed.certificatePem;
  // It was reissued with another CSR than it was requested with.
  if (held && publicKeyOf(held) !== publicKeyOf(found.certificatePem)) owned.csr = undefined;
  Object.assign(observed, issuedOutputs(found));
  owned.issuedId = found.certificateId;
}

/** Notes the outputs that a package gives. Until it is issued for our key, the PEMs that we hold stay. */
export function observe(found: CertificatePackage, state: CertificateState, inputs: Partial<Inputs>): void {
  const { observed } = state;
  const csrPem = csrInForce(inputs, state);
  observed.certificateId = found.certificateId;
  observed.certificateStatus = found.certificateStatus ?? "";
  observed.packageEndDate = found.packageEndDate ?? "";
  // An issued package may no longer list them, and resources that were made from them must not vanish.
  if (found.validations.length > 0) observed.validations = tidyValidations(found.validations);
  if (isIssued(found) && (csrPem === undefined || hasKeyOf(found, parseCsr(csrPem)))) takeCertificate(found, state);
  noteMatchingKey(state, inputs.privateKeyPem);
}

export const deadRefusal = ({ certificateId: id, certificateStatus }: CertificatePackage): string =>
  `The certificate ${id} has the status ${certificateStatus} and will not be issued. Ask mijn.host to restart it. ${repurchaseHint(id)}`;

/** Why a requested package will never be the certificate for this CSR. */
export function faultOf(found: CertificatePackage, csrPem: string | undefined): string | undefined {
  const id = found.certificateId;
  if (isDead(found)) return deadRefusal(found);
  if (csrPem === undefined || (!isIssued(found) && found.validations.length === 0)) return undefined;
  const uncovered = uncoveredNames(found, parseCsr(csrPem));
  if (uncovered.length > 0)
    return `The package ${id} does not cover ${uncovered.join(", ")}. Give the CSR that it was requested with, or choose a product that takes these names. ${repurchaseHint(id)}`;
  if (!isIssued(found) || hasKeyOf(found, parseCsr(csrPem))) return undefined;
  return `The certificate ${id} is issued for another key than that of csrPem. Give the CSR that it was requested with. ${repurchaseHint(id)}`;
}

function requestStep(
  context: Context,
  { csrPem: csr, contactProfileId: profileId, approverEmail, validationMethod, privateKeyPem }: Inputs,
  id: string,
): CertificateStep {
  if (csr === undefined || profileId === undefined)
    return { refusal: `The package ${id} has not been requested yet. Give csrPem and contactProfileId.` };
  const send = async ({ contacts, certificates }: MijnHostClient) =>
    certificates.request(id, {
      profileId,
      csr,
      validationMethod,
      approverEmail:
        approverEmail ??
        (validationMethod === "email" ? await defaultApprover(context, csr) : (await contacts.get(profileId)).email),
    });
  const note = { csr: parseCsr(csr).fingerprint, requestKey: privateKeyPem };
  return { write: { what: `the request for the certificate ${id}`, note, send } };
}

function describeProof({ dnsRecord, dnsType, dnsValue, fileLocation, fileContents }: ValidationEntry): string {
  return fileLocation
    ? `the file ${fileLocation} holding ${JSON.stringify(fileContents)}`
    : `the record ${dnsRecord} ${dnsType} ${dnsValue}`;
}

export async function planIssuance(
  context: Context,
  program: CertificateWanted,
  state: CertificateState,
  found: CertificatePackage,
): Promise<CertificateStep[]> {
  const id = found.certificateId;
  const wanted = program.inputs as Inputs;
  if (!found.requested) return [...(await describeApprover(context, program)), requestStep(context, wanted, id)];
  const csrPem = csrInForce(wanted, state);
  const refusal = faultOf(found, csrPem);
  if (refusal) return [{ refusal }];
  if (isIssued(found)) {
    if (csrPem !== undefined) state.owned.csr = parseCsr(csrPem).fingerprint;
    return [];
  }
  if (found.validations.length === 0 && (found.validationMethod ?? wanted.validationMethod) !== "email")
    return [{ wait: { what: `the validation details of the certificate ${id}` } }];
  const issuance = wanted.waitForIssuance ? [{ wait: { what: `the certificate ${id} to be issued` } }] : [];
  if (wanted.validationZone !== undefined)
    return [...planValidationRows(context, state, found, wanted.validationZone), ...issuance];
  const proofs = tidyValidations(found.validations).map(describeProof).join(" and ");
  return issuance.map((step) => ({
    ...step,
    says: `The authority waits for ${proofs || "the approval of its email"}.`,
  }));
}
