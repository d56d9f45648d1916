import { randomUUID } from "node:crypto";
import { authorityOf } from "../../acme/authority";
import { isAcmeRefusal } from "../../acme/transport";
import { planValidationRows, rowRemoval, validationFacts } from "../../dns/steps/validation";
import { AuthorityLookedFact } from "../../facts/challenge";
import { Context } from "../../framework/resource/context";
import { defineResource } from "../../framework/resource/lifecycle";
import { refuse, Sender, write } from "../../framework/resource/steps";
import { validityOf } from "../../x509/certificate";
import { AcmeState, AcmeStep, inputs, outputs, Owned } from "./fields";
import { plan } from "./plan";
import { expiryWarnings, onFailedRenewal } from "./renewal";

function planRevocation(context: Context<AcmeState>): AcmeStep[] {
  const { declared, owned, observed } = context.state;
  const { issued } = owned;
  const pem = observed.certificatePem as string;
  if (!declared.revokeOnDelete || !issued || validityOf(pem).to < Date.now()) return [];
  const authority = authorityOf(context);
  if (authority.url !== issued.request.directory)
    return [
      refuse(
        `Nothing was revoked, as the certificate is from another directory. Set mijnhost:acmeDirectory to ${issued.request.directory}.`,
      ),
    ];
  const send = async (sender: Sender) => {
    await authority
      .accountOf(issued.accountKeyPem)
      .revoke(sender, pem)
      .catch((error: unknown) => {
        if (!isAcmeRefusal(error, "alreadyRevoked")) throw error;
      });
    return { owned: { issued: undefined } };
  };
  const hint = "To delete it without revoking, remove revokeOnDelete and run `pulumi up` first.";
  return [write("the revocation of the certificate", { says: "Revokes the certificate.", send, hint })];
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "AcmeCertificate",
  description:
    "A free TLS certificate from Let's Encrypt or another ACME authority, which is validated through the account's DNS zones. Every `pulumi up` renews it when that is due. A renewal is an update, so the resources that depend on it are updated in the same run.",
  onDelete: "Removes the certificate and its key from state. It stays valid, unless `revokeOnDelete` is set.",
  example: { accountKeyPem: "${account.privateKeyPem}", dnsNames: ["example.com", "*.example.com"] },
  slow: true,
  inputs,
  outputs,

  validate({ given }) {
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
  read: () => Promise.resolve({}),
  newId: () => `acme-certificate-${randomUUID()}`,

  deleteEffects({ declared, owned: { issued, rows = [] }, observed }) {
    const what = `the certificate for ${issued?.request.names.join(", ")}`;
    const fate = declared.revokeOnDelete
      ? { says: `Revokes ${what}.`, loses: true }
      : { says: `Forgets ${what}, which stays valid until ${observed.expirationDate} and is no longer renewed.` };
    return [...(issued ? [fate] : []), ...rows.map(rowRemoval)];
  },

  planDelete: async (context) => [
    ...(await planValidationRows(context, context.state.owned.rows ?? [])),
    ...planRevocation(context),
  ],
});
