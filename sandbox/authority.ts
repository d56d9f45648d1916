// A small certificate authority, which nobody trusts.
import { createHash, webcrypto } from "node:crypto";
// The X.509 library needs it, and does not load it.
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { Behaviour } from "./behaviour";
import { DAY_MS, isoDate } from "./dates";
import { isAcceptedKey, isPublicName } from "./issuance-rules";
import { SandboxCertificate } from "./objects";

const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const crypto = webcrypto as Crypto;

interface Issuer {
  certificate: x509.X509Certificate;
  keys: CryptoKeyPair;
}

async function makeIssuer(subject: string, parent?: Issuer, given?: CryptoKeyPair): Promise<Issuer> {
  const keys = given ?? (await crypto.subtle.generateKey(ECDSA, false, ["sign", "verify"]));
  const { publicKey } = keys;
  const certificate = await x509.X509CertificateGenerator.create(
    {
      subject,
      issuer: parent?.certificate.subject ?? subject,
      notBefore: new Date(Date.now() - 3650 * DAY_MS),
      notAfter: new Date(Date.now() + 3650 * DAY_MS),
      publicKey,
      signingKey: (parent?.keys ?? keys).privateKey,
      signingAlgorithm: ECDSA,
      extensions: [
        new x509.BasicConstraintsExtension(true, undefined, true),
        await x509.SubjectKeyIdentifierExtension.create(publicKey, false, crypto),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      ],
    },
    crypto,
  );
  return { certificate, keys };
}

/** The names that a CSR asks for, its common name first. Throws unless a public authority would take it. */
export async function requestedNames(csr: string): Promise<string[]> {
  const request = new x509.Pkcs10CertificateRequest(csr);
  if (!(await request.verify(crypto))) throw new Error("The CSR's signature is wrong");
  if (!isAcceptedKey(request.publicKey.rawData)) throw new Error("The CSR's key is not allowed");
  const extension = request.getExtension("2.5.29.17");
  const alternatives = extension ? new x509.SubjectAlternativeNameExtension(extension.rawData).names.items : [];
  const names = [...request.subjectName.getField("CN"), ...alternatives.map(({ value }) => value)].map((name) =>
    name.toLowerCase(),
  );
  if (!names.every(isPublicName)) throw new Error("The CSR has a name that is not public");
  return [...new Set(names)];
}

/** The name of the paid authority in CAA records. */
export const CAA_IDENTITY = "sectigo.com";

const APPROVER = /^(?:admin|administrator|webmaster|hostmaster|postmaster)@(.+\..+)$/;

/** Why no authority would take this request. */
export function objectionTo(
  { method, hostNames, approver = "" }: NonNullable<SandboxCertificate["request"]>,
  { fixedApprovers }: Behaviour,
) {
  if (method.startsWith("http") && hostNames.some((name) => name.startsWith("*.")))
    return "A wildcard cannot be validated by a file";
  const domain = APPROVER.exec(approver.toLowerCase())?.[1];
  if (
    (method === "email" || fixedApprovers) &&
    !(domain && hostNames.some((name) => `.${name}`.endsWith(`.${domain}`)))
  )
    return "Invalid approver email";
  return undefined;
}

/** What the authority wants to see. A wildcard and its apex get the same entry. */
export function validationEntries({ id, request, reissues }: SandboxCertificate, { validationName }: Behaviour) {
  if (!request || request.method === "email") return [];
  const order = reissues ? `${id}-${reissues}` : String(id);
  const digest = createHash("sha256").update(`${order} ${request.csr}`).digest("hex");
  const token =
    validationName === "csr"
      ? createHash("md5")
          .update(request.csr.replace(/-----.*?-----/g, ""), "base64")
          .digest("hex")
      : createHash("sha256").update(request.csr).update(order).digest("hex").slice(0, 32);
  const byDns = request.method === "dns";
  return request.hostNames.map((name) => {
    const host = name.replace(/^\*\./, "");
    return {
      host_name: name,
      dns_record: byDns ? `_${token}.${host}` : "",
      dns_type: byDns ? "CNAME" : "",
      dns_value: byDns ? `${digest.slice(0, 32)}.${digest.slice(32)}.ca.invalid` : "",
      file_location: byDns ? null : `${request.method}://${host}/.well-known/pki-validation/${token}.txt`,
      file_contents: byDns ? null : digest,
    };
  });
}

export async function makeRequest(
  subject: Record<string, string | undefined>,
  bits: number,
): Promise<{ csr: string; private_key: string }> {
  const rsa = {
    name: "RSASSA-PKCS1-v1_5",
    hash: "SHA-256",
    modulusLength: bits,
    publicExponent: new Uint8Array([1, 0, 1]),
  };
  const keys = await crypto.subtle.generateKey(rsa, true, ["sign", "verify"]);
  const name = Object.entries(subject).flatMap(([attribute, text]) => (text ? [{ [attribute]: [text] }] : []));
  const request = await x509.Pkcs10CertificateRequestGenerator.create({ name, keys, signingAlgorithm: rsa }, crypto);
  return {
    csr: request.toString("pem"),
    private_key: x509.PemConverter.encode(await crypto.subtle.exportKey("pkcs8", keys.privateKey), "PRIVATE KEY"),
  };
}

async function makeIssuers() {
  const root = await makeIssuer("CN=Sandbox Root");
  const intermediate = await makeIssuer("CN=Sandbox Intermediate", root);
  const otherRoot = await makeIssuer("CN=Sandbox Other Root");
  return { root, intermediate, crossSigned: await makeIssuer("CN=Sandbox Intermediate", otherRoot, intermediate.keys) };
}

let made: ReturnType<typeof makeIssuers> | undefined;

const issuers = () => (made ??= makeIssuers());

/** The same intermediate, as another root has signed it. */
export const crossSignedIntermediatePem = async (): Promise<string> =>
  (await issuers()).crossSigned.certificate.toString("pem");

/** Undefined unless the CSR has an RSA key. */
export const rsaBitsOf = (csr: string): number | undefined =>
  (new x509.Pkcs10CertificateRequest(csr).publicKey.algorithm as Partial<RsaKeyAlgorithm>).modulusLength;

export const rootPem = async (): Promise<string> => (await issuers()).root.certificate.toString("pem");

export async function issue(
  csr: string,
  hostNames: string[],
  from: number,
  days: number,
): Promise<NonNullable<SandboxCertificate["issued"]>> {
  const { root, intermediate } = await issuers();
  const request = new x509.Pkcs10CertificateRequest(csr);
  const to = from + days * DAY_MS;
  const certificate = await x509.X509CertificateGenerator.create(
    {
      subject: request.subjectName,
      issuer: intermediate.certificate.subject,
      notBefore: new Date(from),
      notAfter: new Date(to),
      publicKey: request.publicKey,
      signingKey: intermediate.keys.privateKey,
      signingAlgorithm: ECDSA,
      extensions: [
        new x509.SubjectAlternativeNameExtension(hostNames.map((value) => ({ type: "dns" as const, value }))),
        await x509.AuthorityKeyIdentifierExtension.create(intermediate.certificate.publicKey, false, crypto),
      ],
    },
    crypto,
  );
  return {
    certificate: certificate.toString("pem"),
    intermediate: intermediate.certificate.toString("pem"),
    root: root.certificate.toString("pem"),
    from: isoDate(from),
    to: isoDate(to),
  };
}

/** RFC 9773: the issuer's key id and the serial number, in which a high first bit has a zero byte before it. */
export function renewalIdOf(pem: string): string {
  const certificate = new x509.X509Certificate(pem);
  const keyId = certificate.getExtension(x509.AuthorityKeyIdentifierExtension)?.keyId ?? "";
  const serial = certificate.serialNumber.replace(/^(?=[89a-f])/i, "00");
  return [keyId, serial].map((hex) => Buffer.from(hex, "hex").toString("base64url")).join(".");
}
