// What an ACME authority issues.
import { X509Certificate } from "node:crypto";
// The X.509 library needs it, and does not load it.
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { hostNamesOf, issuedOutputs } from "./certificate";

const blocksOf = (chainPem: string): string[] =>
  chainPem.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [];

/** The bytes of a PEM text that has one block. */
export const derOf = (pem: string): Buffer => Buffer.from(x509.PemConverter.decodeFirst(pem));

/** Undefined unless all of it is there, and each certificate after the first has signed an earlier one. */
function readChain(chainPem: string): X509Certificate[] | undefined {
  const blocks = blocksOf(chainPem);
  if (blocks.length < 2 || blocks.length !== chainPem.split("-----BEGIN").length - 1) return undefined;
  try {
    const chain = blocks.map((pem) => new X509Certificate(pem));
    const isLinked = chain.every(
      ({ publicKey }, n) => n === 0 || chain.slice(0, n).some((earlier) => earlier.verify(publicKey)),
    );
    return isLinked ? chain : undefined;
  } catch {
    return undefined;
  }
}

/** Why a server could not use this chain for these names, as the end of a sentence. */
export function faultOfChain(chainPem: string, names: readonly string[]): string | undefined {
  const chain = readChain(chainPem);
  if (!chain) return "is damaged or incomplete";
  if (chain.some(({ validTo }) => Date.parse(validTo) <= Date.now())) return "has expired";
  const missing = names.filter((name) => !hostNamesOf(chainPem).includes(name));
  return missing.length > 0 ? `does not cover ${missing.join(", ")}` : undefined;
}

/** The common name of the root that a sound chain leads to. */
export const rootNameOf = (chainPem: string): string =>
  new x509.X509Certificate(blocksOf(chainPem).at(-1) as string).issuerName.getField("CN").join(" ");

/** The chain starts with the certificate itself. */
export function chainOutputs(chainPem: string) {
  const [certificatePem = "", ...issuers] = blocksOf(chainPem);
  const rootPem = issuers.find((pem) => {
    const { subject, issuer } = new x509.X509Certificate(pem);
    return subject === issuer;
  });
  return issuedOutputs({
    certificatePem,
    rootPem,
    intermediatePem: issuers.filter((pem) => pem !== rootPem).join("\n"),
  });
}

/** A certificate's name in renewal information (RFC 9773): its issuer's key id, and its serial number as DER has it. */
export function renewalIdOf(pem: string): string | undefined {
  const certificate = new x509.X509Certificate(pem);
  const keyId = certificate.getExtension(x509.AuthorityKeyIdentifierExtension)?.keyId;
  const serial = certificate.serialNumber.replace(/^(?=[89a-f])/i, "00");
  return keyId && [keyId, serial].map((hex) => Buffer.from(hex, "hex").toString("base64url")).join(".");
}
