import { randomUUID } from "node:crypto";
import { rowRemoval, validationFacts } from "../../dns/steps/validation";
import { AuthorityLookedFact } from "../../facts/challenge";
import { defineResource } from "../../framework/resource/lifecycle";
import { inputs, outputs, Owned } from "./fields";
import { plan } from "./plan";
import { expiryWarnings, onFailedRenewal } from "./renewal";
import { planRevocation } from "./revocation";
import { planRemoval } from "./rounds";

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "AcmeCertificate",
  description:
    "A free TLS certificate from Let's Encrypt or another ACME authority, which is validated through the account's DNS zones. Every `pulumi up` renews it when that is due. A renewal is an update, so the resources that depend on it are updated in the same run.",
  onDelete: "Removes the certificate and its key from state. It stays valid, unless `revokeOnDelete` is set.",
  example: { accountKeyPem: "${account.privateKeyPem}", dnsNames: ["example.com", "*.example.com"] },
  slow: true,
  inputs,
  outputs,

  validate({ given, known, inputs }) {
    if (given("revocationReason") && known("revokeOnDelete") && !inputs.revokeOnDelete)
      return [
        "revocationReason is the reason that revokeOnDelete gives. Set revokeOnDelete: true, or remove the reason.",
      ];
    if (given("dnsNames") === given("csrPem"))
      return [`Give either dnsNames or csrPem${given("csrPem") ? ", not both" : ""}.`];
    return given("csrPem") && given("keyType") ? ["csrPem brings its own key. Remove keyType."] : [];
  },

  warnings: (_, state) => expiryWarnings(state),
  facts: (_, { owned }) => [
    ...validationFacts(owned),
    ...Object.entries(owned.lookedAt ?? {}).map(([name, at]) => AuthorityLookedFact.about(name, { at })),
  ],
  // The authority can move the renewal window at any time, and the directory is a setting.
  reasonToPlan: () => "pending",
  onFailedRenewal,
  plan: async (context) => ({ steps: await plan(context) }),
  planAfterFailure: planRemoval,
  read: () => Promise.resolve({}),
  newId: () => `acme-certificate-${randomUUID()}`,

  deleteEffects({ declared, owned: { issued, rows = [] }, observed }) {
    const what = `the certificate for ${issued?.request.names.join(", ")}`;
    const fate = declared.revokeOnDelete
      ? { says: `Revokes ${what}.`, loses: true }
      : { says: `Forgets ${what}, which stays valid until ${observed.expirationDate} and is no longer renewed.` };
    return [...(issued ? [fate] : []), ...rows.map(rowRemoval)];
  },

  planDelete: async (context) => [...(await planRemoval(context)), ...planRevocation(context)],
});
