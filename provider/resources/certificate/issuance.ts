// From a bought package to an issued certificate.
import { MijnHostError } from "../../api/errors";
import { CertificatePackage, ValidationEntry } from "../../api/types";
import { removal } from "../../dns/edits";
import { setKey } from "../../dns/record-set";
import { rowKey, rowsWritten, ValidationRow, validationRows } from "../../dns/validation-rows";
import { zoneWriter } from "../../dns/writer";
import { Zone } from "../../dns/zone";
import { Context, Refusal } from "../../framework/lifecycle";
import { waitFor } from "../../framework/wait";
import { writeUnlessDone } from "../../framework/writes";
import { isDead, isIssued, issuedOutputs } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { CertificateDraft, Inputs } from "./fields";
import { hasKeyOf, uncoveredNames } from "./packages";

const repurchaseHint = (id: string) => `To buy another, set allowRepurchase: "${id}".`;
const keyOf = (row: ValidationRow) => rowKey(row, row.value);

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

/** The outputs that a package gives. Until it is issued for our key, the PEMs that we hold stay. */
export function observe(
  found: CertificatePackage,
  { values, memo }: Pick<CertificateDraft, "values" | "memo">,
  csrPem: string | undefined,
): void {
  values.certificateStatus = found.certificateStatus ?? "";
  values.packageEndDate = found.packageEndDate ?? "";
  // An issued package may no longer list them, and resources that were made from them must not vanish.
  if (found.validations.length > 0) values.validations = tidyValidations(found.validations);
  if (!isIssued(found) || (csrPem !== undefined && !hasKeyOf(found, parseCsr(csrPem)))) return;
  Object.assign(values, issuedOutputs(found));
  memo.issuedId = found.certificateId;
}

/** Polls a package until `ready`, and stops early when the authority has given up on it. */
export function awaitPackage(
  context: Context,
  id: string,
  what: string,
  ready: (found: CertificatePackage) => boolean,
): Promise<CertificatePackage> {
  return waitFor(context, what, async () => {
    const found = await context.api.certificates.get(id);
    if (isDead(found))
      throw new MijnHostError(
        `The certificate ${id} has the status ${found.certificateStatus} and will not be issued. Ask mijn.host to restart it. ${repurchaseHint(id)}`,
      );
    return ready(found) ? found : undefined;
  });
}

async function request({ api }: Context, wanted: Inputs, draft: CertificateDraft, id: string): Promise<void> {
  const { csrPem, contactProfileId, validationMethod } = wanted;
  if (csrPem === undefined || contactProfileId === undefined)
    throw new Refusal("csrPem", `The package ${id} has not been requested yet. Give csrPem and contactProfileId.`);
  const approverEmail = wanted.approverEmail ?? (await api.contacts.get(contactProfileId)).email;
  const sending = api.certificates.request(id, {
    profileId: contactProfileId,
    csr: csrPem,
    validationMethod,
    approverEmail,
  });
  await writeUnlessDone(sending, async () => (await api.certificates.get(id)).requested);
  draft.memo.csr = parseCsr(csrPem).fingerprint;
  draft.values.csrPem = csrPem;
}

/** Rows that a certificate wrote in this run stay: two packages for one CSR can share a record. */
export async function removeRows({ api, log }: Context, rows: ValidationRow[]): Promise<void> {
  const leaving = rows.filter((row) => !rowsWritten(api).has(keyOf(row)));
  await Promise.all(
    leaving.map((row) => zoneWriter(api, row.domain).remove([removal({ ...row, values: [row.value] })], log.warn)),
  );
}

async function writeRows(context: Context, draft: CertificateDraft, rows: ValidationRow[]): Promise<void> {
  const stale = (draft.memo.rows ?? []).filter((old) => !rows.some((row) => keyOf(row) === keyOf(old)));
  await removeRows(context, stale);
  draft.memo.rows = rows;
  const plan = (row: ValidationRow) => (zone: Zone) => {
    const rival =
      zone.clashingWith(row)[0] ??
      (row.type === "CNAME" && zone.valuesOf(row).some((value) => value !== row.value) ? row : undefined);
    if (rival)
      throw new MijnHostError(
        `The validation record ${setKey(row)} conflicts with the existing ${setKey(rival)}. Remove that record, then run again.`,
      );
    return [{ name: row.name, type: row.type, present: [row.value], absent: [] }];
  };
  for (const row of rows) rowsWritten(context.api).add(keyOf(row));
  await Promise.all(
    rows.map((row) => zoneWriter(context.api, row.domain).apply({ plan: plan(row), warn: context.log.warn })),
  );
}

function describeProof({ dnsRecord, dnsType, dnsValue, fileLocation, fileContents }: ValidationEntry): string {
  return fileLocation
    ? `the file ${fileLocation} holding ${JSON.stringify(fileContents)}`
    : `the record ${dnsRecord} ${dnsType} ${dnsValue}`;
}

async function validate(
  context: Context,
  wanted: Inputs,
  draft: CertificateDraft,
  found: CertificatePackage,
): Promise<void> {
  const { validationZone } = wanted;
  if (validationZone !== undefined) {
    const rows = validationRows(found.validations, validationZone);
    if (rows.length === 0)
      throw new MijnHostError(
        `The certificate ${found.certificateId} asks for no record in ${validationZone}. Omit validationZone, and validate it from validations.`,
      );
    await writeRows(context, draft, rows);
  } else if (wanted.waitForIssuance) {
    const proofs = (draft.values.validations ?? []).map(describeProof);
    context.log.notice(`The authority waits for ${proofs.join(" and ") || "the approval of its email"}.`);
  }
}

export async function issue(
  context: Context,
  wanted: Inputs,
  draft: CertificateDraft,
  bought: CertificatePackage,
): Promise<void> {
  const id = bought.certificateId;
  const csr = wanted.csrPem === undefined ? undefined : parseCsr(wanted.csrPem);
  if (!bought.requested) await request(context, wanted, draft, id);
  const informative = (found: CertificatePackage) =>
    isIssued(found) ||
    (found.requested &&
      (found.validations.length > 0 || (found.validationMethod ?? wanted.validationMethod) === "email"));
  let found =
    informative(bought) && !isDead(bought)
      ? bought
      : await awaitPackage(context, id, `the validation details of the certificate ${id}`, informative);
  const uncovered = csr ? uncoveredNames(found, csr) : [];
  if (uncovered.length > 0)
    throw new MijnHostError(
      `The package ${id} does not cover ${uncovered.join(", ")}. Give the CSR that it was requested with, or choose a product that takes these names. ${repurchaseHint(id)}`,
    );
  observe(found, draft, wanted.csrPem);
  if (!isIssued(found)) {
    await validate(context, wanted, draft, found);
    if (!wanted.waitForIssuance) return;
    found = await awaitPackage(context, id, `the certificate ${id} to be issued`, isIssued);
    observe(found, draft, wanted.csrPem);
  }
  if (csr && !hasKeyOf(found, csr))
    throw new MijnHostError(
      `The certificate ${id} is issued for another key than that of csrPem. Give the CSR that it was requested with. ${repurchaseHint(id)}`,
    );
  draft.memo.csr = csr?.fingerprint ?? draft.memo.csr;
}
