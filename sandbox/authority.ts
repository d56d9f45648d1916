// A small certificate authority, which nobody trusts.
import { createHash, webcrypto } from "node:crypto";
// The X.509 library needs it, and does not load it.
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { DAY_MS, isoDate } from "./dates";
import { SandboxCertificate } from "./objects";

const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const crypto = webcrypto as Crypto;

interface Issuer {
  certificate: x509.X509Certificate;
  key: CryptoKey;
}

async function makeIssuer(subject: string, parent?: Issuer): Promise<Issuer> {
  const { publicKey, privateKey } = await crypto.subtle.generateKey(ECDSA, false, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.create(
    {
      subject,
      issuer: parent?.certificate.subject ?? subject,
      notBefore: new Date(Date.now() - 3650 * DAY_MS),
      notAfter: new Date(Date.now() + 3650 * DAY_MS),
      publicKey,
      signingKey: parent?.key ?? privateKey,
      signingAlgorithm: ECDSA,
      extensions: [
        new x509.BasicConstraintsExtension(true, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      ],
    },
    crypto,
  );
  return { certificate, key: privateKey };
}

/** The names that a CSR asks for, its common name first. Throws unless it is a CSR signed with its own key. */
export async function requestedNames(csr: string): Promise<string[]> {
  const request = new x509.Pkcs10CertificateRequest(csr);
  if (!(await request.verify(crypto))) throw new Error("The CSR's signature is wrong");
  const extension = request.getExtension("2.5.29.17");
  const alternatives = extension ? new x509.SubjectAlternativeNameExtension(extension.rawData).names.items : [];
  return [
    ...new Set(
      [...request.subjectName.getField("CN"), ...alternatives.map(({ value }) => value)].map((name) =>
        name.toLowerCase(),
      ),
    ),
  ];
}

const APPROVER = /^(?:admin|administrator|webmaster|hostmaster|postmaster)@(.+\..+)$/;

/** Why no authority would take this request. */
export function objectionTo({ method, hostNames, approver = "" }: NonNullable<SandboxCertificate["request"]>) {
  if (method.startsWith("http") && hostNames.some((name) => name.startsWith("*.")))
    return "A wildcard cannot be validated by a file";
  const domain = APPROVER.exec(approver.toLowerCase())?.[1];
  if (method === "email" && !(domain && hostNames.some((name) => `.${name}`.endsWith(`.${domain}`))))
    return "Invalid approver email";
  return undefined;
}

/** What the authority wants to see. A wildcard and its apex get the same entry. */
export function validationEntries({ id, request, reissues }: SandboxCertificate) {
  if (!request || request.method === "email") return [];
  const order = reissues ? `${id}-${reissues}` : String(id);
  const digest = createHash("sha256").update(`${order} ${request.csr}`).digest("hex");
  const token = createHash("sha256").update(request.csr).update(order).digest("hex").slice(0, 32);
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

let chain: Promise<{ root: Issuer; intermediate: Issuer }> | undefined;

export async function issue(
  csr: string,
  hostNames: string[],
  from: number,
  days: number,
): Promise<SandboxCertificate["issued"]> {
  chain ??= makeIssuer("CN=Sandbox Root").then(async (root) => ({
    root,
    intermediate: await makeIssuer("CN=Sandbox Intermediate", root),
  }));
  const { root, intermediate } = await chain;
  const request = new x509.Pkcs10CertificateRequest(csr);
  const to = from + days * DAY_MS;
  const certificate = await x509.X509CertificateGenerator.create(
    {
      subject: request.subjectName,
      issuer: intermediate.certificate.subject,
      notBefore: new Date(from),
      notAfter: new Date(to),
      publicKey: request.publicKey,
      signingKey: intermediate.key,
      signingAlgorithm: ECDSA,
      extensions: [
        new x509.SubjectAlternativeNameExtension(hostNames.map((value) => ({ type: "dns" as const, value }))),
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
