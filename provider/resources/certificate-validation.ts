import * as z from "zod";
import { field } from "../framework/field";
import { id } from "../framework/input-types";
import { defineResource } from "../framework/lifecycle";
import { isDead, isIssued, isIssuedAnew, issuedOutputs } from "../x509/certificate";
import { issuedFields } from "./certificate/fields";
import { deadRefusal } from "./certificate/issuance";
import { renewalOf } from "./certificate/renewal";
import { digits } from "./common-fields";

const inputs = z.object({
  certificateId: field(id, "The `certificateId` of a `Certificate` with `waitForIssuance: false`.", { replaces: true }),
});

export default defineResource({
  kind: "CertificateValidation",
  description:
    "Waits until a certificate that is validated elsewhere is issued. Make it depend on the resources that do the validation.",
  onDelete: "Removes the resource from state, and changes nothing in the account.",
  deletesNothing: true,
  idForm: "the API's id of an issued certificate.",
  example: { certificateId: "${certificate.certificateId}" },
  slow: true,
  inputs,
  outputs: z.object(issuedFields({ changesWith: ["certificateId"] })),

  // A reissue keeps the id, so no input shows it.
  async findsWork({ api }, _, { id: certificateId, observed }) {
    const found = renewalOf(observed, {}).near ? await api.certificates.find(certificateId) : undefined;
    return !!found && !isDead(found) && (!isIssued(found) || isIssuedAnew(found, observed.certificatePem));
  },

  async plan({ api, applying }, { inputs: { certificateId } }, { observed }) {
    // A preview may still hold the id of a package that its Certificate is about to replace.
    if (certificateId === undefined || !applying) return [];
    const found = await api.certificates.get(certificateId);
    if (isDead(found)) return [{ refusal: deadRefusal(found) }];
    if (!isIssued(found)) return [{ wait: { what: `the certificate ${certificateId} to be issued` } }];
    Object.assign(observed, issuedOutputs(found));
    return [];
  },

  async read({ api }, { id: certificateId, observed }) {
    const found = await api.certificates.find(certificateId);
    if (found && isIssued(found)) Object.assign(observed, issuedOutputs(found));
    return found !== undefined && !!observed.certificatePem;
  },

  planDelete: () => Promise.resolve([]),
  newId: ({ certificateId }) => certificateId,
  identify: (certificateId) => ({ id: digits(certificateId), declared: { certificateId }, owned: {} }),
});
