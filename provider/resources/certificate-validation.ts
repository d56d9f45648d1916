import * as z from "zod";
import { field } from "../framework/resource/field";
import { digits, id } from "../framework/resource/input-types";
import { defineResource } from "../framework/resource/lifecycle";
import { refuse, wait } from "../framework/resource/steps";
import { issuedFields } from "../issuance/fields";
import { deadRefusal, isNearExpiry } from "../issuance/paid-package";
import { isDead, isIssued, issuedOutputs } from "../x509/certificate";

const inputs = z.object({
  certificateId: field(id, "The `certificateId` of a `Certificate` with `waitForIssuance: false`.", { replaces: true }),
});

const ON_DELETE = "Removes the resource from state, and changes nothing in the account.";

export default defineResource({
  kind: "CertificateValidation",
  description:
    "Waits until a certificate that is validated elsewhere is issued. Make it depend on the resources that do the validation.",
  onDelete: ON_DELETE,
  idForm: "the API's id of an issued certificate.",
  example: { certificateId: "${certificate.certificateId}" },
  slow: true,
  inputs,
  outputs: z.object(issuedFields({ changesWith: ["certificateId"] })),

  // A reissue keeps the id, so no input shows it.
  reasonToPlan: (_, { observed: { expirationDate } }) =>
    expirationDate && isNearExpiry(expirationDate) ? "pending" : undefined,

  async plan({ api, inputs: { certificateId: id } }) {
    if (id === undefined) return { steps: [] };
    const found = await api.certificates.find(id);
    // A preview may still hold the id of a package that its Certificate is about to replace.
    if (!found || isDead(found))
      return {
        steps: [
          refuse(
            found ? deadRefusal(found) : `This account has no certificate package ${id}. Correct certificateId.`,
            {},
          ),
        ],
      };
    return isIssued(found)
      ? { seen: issuedOutputs(found), steps: [] }
      : { steps: [wait(`the certificate ${id} to be issued`)] };
  },

  async read({ api, state: { id, observed } }) {
    const found = await api.certificates.find(id);
    if (found && isIssued(found)) return { seen: issuedOutputs(found) };
    return found && observed.certificatePem ? {} : undefined;
  },

  deleteEffects: () => [{ says: ON_DELETE }],
  newId: ({ certificateId }) => certificateId,
  identify: (certificateId) => ({ id: digits(certificateId), declared: { certificateId }, owned: {} }),
});
