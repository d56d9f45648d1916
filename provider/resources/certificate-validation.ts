import { z } from "zod";
import { field } from "../framework/field";
import { id } from "../framework/input-types";
import { Context, defineResource, Draft } from "../framework/lifecycle";
import { isIssued, issuedOutputs } from "../x509/certificate";
import { issuedFields } from "./certificate/fields";
import { awaitPackage } from "./certificate/issuance";
import { digits } from "./common-fields";

const inputs = z.object({
  certificateId: field(id, "The `certificateId` of a `Certificate` with `waitForIssuance: false`.", { replaces: true }),
});

async function awaitIssuance(
  context: Context,
  { certificateId }: z.output<typeof inputs>,
  draft: Draft,
): Promise<void> {
  const found = await awaitPackage(context, certificateId, `the certificate ${certificateId} to be issued`, isIssued);
  draft.id = certificateId;
  if (isIssued(found)) Object.assign(draft.values, issuedOutputs(found));
}

export default defineResource({
  kind: "CertificateValidation",
  description:
    "Waits until a certificate that is validated elsewhere is issued. Make it depend on the resources that do the validation.",
  onDelete: "Forgets it.",
  idForm: "the API's id of an issued certificate.",
  example: { certificateId: "${certificate.certificateId}" },
  slow: true,
  inputs,
  outputs: z.object(issuedFields()),
  create: awaitIssuance,
  update: awaitIssuance,

  async read({ api }, { id: certificateId, values }) {
    const found = await api.certificates.find(certificateId);
    if (found && isIssued(found)) return issuedOutputs(found);
    return found && values.certificatePem ? {} : undefined;
  },

  identify: (certificateId) => ({ id: digits(certificateId), values: { certificateId }, memo: {} }),
  delete: () => Promise.resolve(),
});
