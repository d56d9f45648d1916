// From a bought package to an issued certificate.
import { CertificatePackage, ValidationEntry } from "../../api/types";
import { validationRows } from "../../dns/records/validation-rows";
import { askNameservers } from "../../dns/steps/publication";
import { describeSpent, except, planValidationRows } from "../../dns/steps/validation";
import { Context } from "../../framework/resource/context";
import { note, own, refuse, Sender, wait, write } from "../../framework/resource/steps";
import { asHint } from "../../issuance/obstacles";
import { domainOf } from "../../issuance/public-records";
import { isIssued } from "../../x509/certificate";
import { objectionsTo, parseCsr } from "../../x509/csr";
import { faultOf, tidyValidations } from "./current";
import { CertificateContext, CertificateStep, Inputs } from "./fields";
import { obstaclesOf, planEarlierRows } from "./preflight";
import { isReissuing } from "./renewal";

/** A subdomain seldom has mail, so this is at the account's domain where that is known. */
async function defaultApprover(context: Context, csrPem: string): Promise<string> {
  const host = parseCsr(csrPem).commonName;
  const { domain } = (await domainOf(context, host)) ?? {};
  return `admin@${domain ?? host.replace(/^(\*|www)\.(?=.+\.)/, "")}`;
}

export async function describeApprover(context: CertificateContext): Promise<CertificateStep[]> {
  const {
    inputs: { validationMethod, approverEmail, csrPem },
    known,
  } = context;
  if (validationMethod !== "email" || csrPem === undefined || !known("approverEmail")) return [];
  return [note(`The authority will ask ${approverEmail ?? (await defaultApprover(context, csrPem))} to approve.`)];
}

function requestStep(context: CertificateContext, id: string): CertificateStep {
  const { csrPem: csr, contactProfileId: profileId, validationMethod, privateKeyPem } = context.inputs as Inputs;
  if (csr === undefined || profileId === undefined)
    return refuse(`The package ${id} has not been requested yet. Give csrPem and contactProfileId.`);
  const send = async ({ api: { certificates } }: Sender) => {
    const approverEmail = context.inputs.approverEmail ?? (await defaultApprover(context, csr));
    await certificates.request(id, { profileId, csr, validationMethod, approverEmail });
  };
  const first = { owned: { csr: parseCsr(csr).fingerprint, requestKey: privateKeyPem } };
  return write(`the request for the certificate ${id}`, { first, send });
}

function describeProof({ dnsRecord, dnsType, dnsValue, fileLocation, fileContents }: ValidationEntry): string {
  return fileLocation
    ? `the file ${fileLocation} holding ${JSON.stringify(fileContents)}`
    : `the record ${dnsRecord} ${dnsType} ${dnsValue}`;
}

/** The records that the package still asks for are written. Those of an earlier package or validation go. */
async function planRows(context: CertificateContext, found: CertificatePackage, zone?: string) {
  const { rows = [] } = context.state.owned;
  const { requested, validations, certificateId: id } = found;
  const listed = (domain: string) => validationRows(validations, domain);
  // An issued package may no longer list its records, which a reissue needs again.
  const spent = requested && validations.length === 0 ? [] : rows.flatMap((row) => except([row], listed(row.domain)));
  const served = zone === undefined ? [] : listed(zone);
  if (zone !== undefined && served.length === 0)
    return [
      refuse(
        `The certificate ${id} asks for no record in ${zone}. Omit validationZone, and validate it from validations.`,
      ),
    ];
  return [...describeSpent(context, spent), ...(await planValidationRows(context, spent, served))];
}

export async function planIssuance(context: CertificateContext, found: CertificatePackage): Promise<CertificateStep[]> {
  const id = found.certificateId;
  const inputs = context.inputs as Inputs;
  const cleanUp = () => planRows(context, found);
  if (!found.requested) {
    // A package can be requested only once, so a CSR that the authority would reject is refused first.
    const objections = inputs.csrPem === undefined ? [] : await objectionsTo(inputs.csrPem);
    return [
      ...objections.map((reason) => refuse(reason)),
      ...(await cleanUp()),
      ...(await describeApprover(context)),
      requestStep(context, id),
    ];
  }
  const csrPem = context.state.owned.waiting ? undefined : inputs.csrPem;
  const fault = faultOf(found, csrPem);
  if (fault) return [refuse(fault)];
  if (isIssued(found))
    return [
      own({ owned: { csr: csrPem ? parseCsr(csrPem).fingerprint : context.state.owned.csr } }),
      ...(await cleanUp()),
    ];
  if (found.validations.length === 0 && (found.validationMethod ?? inputs.validationMethod) !== "email")
    return [wait(`the validation details of the certificate ${id}`)];
  const proofs = tidyValidations(found.validations).map(describeProof).join(" and ") || "the approval of its email";
  const says = inputs.validationZone === undefined ? `The authority waits for ${proofs}.` : undefined;
  const steps = [
    ...(isReissuing(context.state) ? await planEarlierRows(context) : []).filter(({ kind }) => kind === "own"),
    ...(await planRows(context, found, inputs.validationZone)),
  ];
  if (!inputs.waitForIssuance) return steps;
  return [...steps, wait(`the certificate ${id} to be issued`, { says, hint: await whyUnissued(context) })];
}

/** For the error of a wait that times out. */
async function whyUnissued(context: CertificateContext): Promise<string> {
  const { rows = [] } = context.state.owned;
  const edits = rows.map((row) => ({ ...row, present: [row.value], absent: [] }));
  const { behind = [] } = rows[0] ? await askNameservers(context, rows[0].domain, edits) : {};
  const unserved = behind.length > 0 ? `Its validation record is not served yet by ${behind.join(", ")}.` : "";
  return asHint(await obstaclesOf(context)) || unserved;
}
