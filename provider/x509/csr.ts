import { createHash, createPrivateKey, createPublicKey, webcrypto } from "node:crypto";
// The X.509 library needs it, and does not load it.
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { asciiName } from "../api/names";
import { isDnsName } from "../dns/records/names";
import { MijnHostError } from "../shared/errors";
import { excerpt } from "../shared/excerpt";
import { memoized } from "../shared/memoized";
import { isAcceptedKeyType, keyTypeOf, LEAST_RSA_BITS } from "./key";

const RSA_SHA256 = { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" };
/** The curves that public authorities take. */
const CURVES: Partial<Record<string, object & { name: string }>> = {
  prime256v1: { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" } as EcKeyImportParams,
  secp384r1: { name: "ECDSA", namedCurve: "P-384", hash: "SHA-384" } as EcKeyImportParams,
};
const PRIVATE_SUFFIX = /\.(\d+|local|localhost|localdomain|internal|intranet|invalid|lan|home|corp|arpa)$/;
const CSR_BLOCK = /-----BEGIN (?:NEW )?CERTIFICATE REQUEST-----([^-]*)-----END/;

export interface ParsedCsr {
  pem: string;
  /** Or else the first alternative name. */
  commonName: string;
  /** Sorted, with the common name among them. */
  hostNames: string[];
  /** Whether the alternative names hold the common name too. */
  listsCommonName: boolean;
  /** The alternative names that are no host names, such as IP addresses. */
  otherNames: string[];
  /** DER, in base64. */
  publicKey: string;
  /** Equal for requests with the same key, subject and names. */
  fingerprint: string;
}

function decodeCsr(text: string): x509.Pkcs10CertificateRequest {
  if (text.includes("PRIVATE KEY"))
    throw new MijnHostError(
      "this holds a private key, which must not be sent. Give only the CERTIFICATE REQUEST block",
    );
  try {
    // A line break that went through an environment variable or JSON may have become "\n".
    const base64 = CSR_BLOCK.exec(text)?.[1]?.replace(/\\[rn]|\s/g, "") ?? "";
    return new x509.Pkcs10CertificateRequest(new Uint8Array(Buffer.from(base64, "base64")));
  } catch {
    throw new MijnHostError(
      "this is not a CSR. Give the whole PEM text, from -----BEGIN CERTIFICATE REQUEST----- to its END line",
    );
  }
}

function readCsr(text: string): ParsedCsr {
  const request = decodeCsr(text);
  const extension = request.getExtension("2.5.29.17");
  const alternatives = extension ? new x509.SubjectAlternativeNameExtension(extension.rawData).names.items : [];
  const listed = alternatives.filter(({ type }) => type === "dns").map(({ value }) => value);
  const names = [...request.subjectName.getField("CN"), ...listed];
  const [commonName] = names.map(asciiName);
  const hostNames = [...new Set(names.map(asciiName))].sort();
  if (commonName === undefined) throw new MijnHostError("this CSR names no host. Make one with a common name");
  const publicKey = Buffer.from(request.publicKey.rawData).toString("base64");
  const subject = request.subjectName
    .toJSON()
    .map((part) => JSON.stringify(part))
    .sort();
  const fingerprint = createHash("sha256")
    .update(JSON.stringify([publicKey, subject, hostNames]))
    .digest("hex");
  const otherNames = alternatives.filter(({ type }) => type !== "dns").map(({ value }) => value);
  const listsCommonName = listed.map(asciiName).includes(commonName);
  return {
    pem: `${request.toString("pem")}\n`,
    commonName,
    listsCommonName,
    hostNames,
    otherNames,
    publicKey,
    fingerprint,
  };
}

export const parseCsr = memoized(readCsr);

export function unfitNames(hostNames: readonly string[]): string[] {
  const isPublic = (host: string) =>
    isDnsName(host) && host.includes(".") && !host.includes("_") && !PRIVATE_SUFFIX.test(host);
  return hostNames
    .filter((name) => !isPublic(name.replace(/^\*\./, "")))
    .map(
      (name) => `No public authority issues for ${excerpt(name)}, which is not a public host name. Remove that name.`,
    );
}

const isSigned = memoized((pem) =>
  decodeCsr(pem)
    .verify(webcrypto as Crypto)
    .catch(() => false),
);

/** Why no public authority would take this CSR. */
export async function objectionsTo(pem: string): Promise<string[]> {
  const { publicKey, hostNames, otherNames } = parseCsr(pem);
  const fault = !isAcceptedKeyType(keyTypeOf(publicKey))
    ? `No public authority accepts the key of this CSR. Make one with RSA of ${LEAST_RSA_BITS} bits or more, P-256 or P-384.`
    : !(await isSigned(pem)) &&
      "The signature of this CSR is wrong, as when its text has been altered. Make the CSR again.";
  const others = otherNames.map(
    (name) => `The CSR has ${excerpt(name)}, which is not a host name and so cannot be validated. Remove it.`,
  );
  return [...(fault ? [fault] : []), ...unfitNames(hostNames), ...others];
}

/** `subject` maps attribute names such as CN to their text. */
export async function makeCsr(
  privateKeyPem: string,
  subject: Record<string, string | undefined>,
  hostNames: readonly string[],
): Promise<string> {
  const { subtle } = webcrypto;
  const key = createPrivateKey(privateKeyPem);
  const algorithm = CURVES[key.asymmetricKeyDetails?.namedCurve ?? ""] ?? RSA_SHA256;
  const keys = {
    privateKey: await subtle.importKey("pkcs8", key.export({ type: "pkcs8", format: "der" }), algorithm, false, [
      "sign",
    ]),
    publicKey: await subtle.importKey(
      "spki",
      createPublicKey(key).export({ type: "spki", format: "der" }),
      algorithm,
      true,
      ["verify"],
    ),
  };
  // Naming the string type keeps the library from reading "#" and quotes as syntax.
  const typed = (attribute: string, text: string) =>
    attribute === "C" ? { printableString: text } : attribute === "E" ? { ia5String: text } : { utf8String: text };
  const name = new x509.Name(
    Object.entries(subject).flatMap(([attribute, text]) => (text ? [{ [attribute]: [typed(attribute, text)] }] : [])),
  );
  const extensions = [
    new x509.SubjectAlternativeNameExtension(hostNames.map((value) => ({ type: "dns" as const, value }))),
  ];
  const request = await x509.Pkcs10CertificateRequestGenerator.create(
    { name, keys, signingAlgorithm: algorithm, extensions },
    webcrypto as Crypto,
  );
  return `${request.toString("pem")}\n`;
}
