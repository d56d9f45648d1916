import { accountOf, authorityOf } from "../../acme/authority";
import { ignoringRefusal, isAcmeRefusal } from "../../acme/errors";
import { Context } from "../../framework/resource/context";
import { refuse, Sender, warning, write } from "../../framework/resource/steps";
import { serialOf, validityOf } from "../../x509/certificate";
import { derOf } from "../../x509/chain";
import { AcmeState, AcmeStep, REASON_CODES } from "./fields";

type Issued = NonNullable<AcmeState["owned"]["issued"]>;

export const describeCertificate = ({ observed }: AcmeState): string =>
  `the certificate with the serial ${serialOf(observed.certificatePem as string)}, which expires on ${observed.expirationDate},`;

/** Only a request that the leaked key signs makes Let's Encrypt bar that key. It takes any such request for a leak, though. */
async function revoke(context: Context<AcmeState>, sender: Sender, issued: Issued): Promise<void> {
  const { declared, observed } = context.state;
  const { certificatePem, privateKeyPem } = observed;
  const reason = declared.revocationReason && REASON_CODES[declared.revocationReason];
  const payload = { certificate: derOf(certificatePem as string).toString("base64url"), reason };
  const byAccount = () => accountOf(context, issued.accountKeyPem, issued.accountUrl).revoke(sender, payload);
  const withoutKey = (error: unknown) => {
    if (!isAcmeRefusal(error, "accountDoesNotExist")) throw error;
    sender.say([
      warning(
        `The certificate is not revoked: its account has ended, and its key is not in state. It stays valid until ${observed.expirationDate}, unless you revoke it with that key, as \`certbot revoke --key-path\` does.`,
      ),
    ]);
  };
  if (!privateKeyPem) return byAccount().catch(withoutKey);
  const byKey = () => authorityOf(context).revokeWithKey(sender, privateKeyPem, payload);
  const [first, second] = declared.revocationReason === "keyCompromise" ? [byKey, byAccount] : [byAccount, byKey];
  await first().catch((error: unknown) => {
    if (!isAcmeRefusal(error) || isAcmeRefusal(error, "alreadyRevoked", "rateLimited")) throw error;
    return second();
  });
}

export function planRevocation(context: Context<AcmeState>): AcmeStep[] {
  const { declared, owned, observed } = context.state;
  const { issued } = owned;
  if (!declared.revokeOnDelete || !issued || validityOf(observed.certificatePem as string).to < Date.now()) return [];
  if (authorityOf(context).url !== issued.request.directory)
    return [
      refuse(
        `Nothing was revoked, as the certificate is from another directory. Set mijnhost:acmeDirectory to ${issued.request.directory}.`,
      ),
    ];
  const send = async (sender: Sender) => {
    await revoke(context, sender, issued).catch(ignoringRefusal("alreadyRevoked"));
    return { owned: { issued: undefined } };
  };
  const hint =
    "The certificate may still be valid. To delete it without revoking, remove revokeOnDelete and any revocationReason, and run `pulumi up` first.";
  return [
    write("the revocation of the certificate", {
      says: `Revokes ${describeCertificate(context.state)} for the reason ${declared.revocationReason ?? "unspecified"}.`,
      send,
      hint,
    }),
  ];
}
