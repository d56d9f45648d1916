// Pairs the certificate with its own private key, which is not the declared one while a new certificate is awaited.
import { Refusal } from "../../framework/lifecycle";
import { publicKeyOf } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { publicHalfOf } from "../../x509/key";
import { CertificateState, Inputs } from "./fields";

export function checkPrivateKey({ privateKeyPem, csrPem }: Partial<Inputs>): void {
  if (privateKeyPem && csrPem && publicHalfOf(privateKeyPem) !== parseCsr(csrPem).publicKey)
    throw new Refusal("privateKeyPem is not the key of csrPem. Give the key that the CSR was made with, or omit it.");
}

export function noteMatchingKey({ owned, observed }: CertificateState, privateKeyPem: string | undefined): void {
  const certified = privateKeyPem && observed.certificatePem && publicKeyOf(observed.certificatePem);
  const keys = certified ? [privateKeyPem, observed.matchingPrivateKeyPem, owned.requestKey] : [];
  observed.matchingPrivateKeyPem = keys.find((key) => key && publicHalfOf(key) === certified) ?? "";
}

export const keyWarnings = ({ privateKeyPem }: Partial<Inputs>, { observed }: CertificateState): string[] =>
  privateKeyPem && observed.certificatePem && !observed.matchingPrivateKeyPem
    ? [
        "matchingPrivateKeyPem is empty, as the present certificate is for a key that privateKeyPem has never held. Keep your server on its present key until a certificate for privateKeyPem is issued.",
      ]
    : [];
