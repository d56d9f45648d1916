// Keys, CSRs and certificates that are real and fit each other, since other resources parse them.
import { Props } from "../provider/framework/resource/field";
import { issuedOutputs } from "../provider/x509/certificate";
import { makeCsr, parseCsr } from "../provider/x509/csr";
import { KeyType, newKey } from "../provider/x509/key";
import { issue } from "../sandbox/authority";

const LIFETIME_DAYS = 90;

interface Subject {
  commonName?: string;
  dnsNames?: string[];
  csrPem?: string;
  privateKeyPem?: string;
  keyType?: KeyType;
  rsaBits?: number;
}

/** Those of the `wanted` fields that hold a key, a CSR or a certificate, for these inputs. */
export async function pemsFor(wanted: string[], inputs: Props): Promise<Props> {
  if (!wanted.some((name) => name.endsWith("Pem"))) return {};
  const given = inputs as Subject;
  const keyType = given.keyType ?? (given.rsaBits ? (`rsa${given.rsaBits}` as KeyType) : "p256");
  const names = [...new Set([given.commonName ?? given.dnsNames?.[0] ?? "example.com", ...(given.dnsNames ?? [])])];
  const privateKeyPem = given.csrPem ? (given.privateKeyPem ?? "") : await newKey(keyType);
  const csrPem = given.csrPem ?? (await makeCsr(privateKeyPem, { CN: names[0] }, names));
  const { certificate, intermediate, root } = await issue(
    csrPem,
    parseCsr(csrPem).hostNames,
    Date.now(),
    LIFETIME_DAYS,
  );
  const chain = issuedOutputs({ certificatePem: certificate, intermediatePem: intermediate, rootPem: root });
  const all = { ...chain, csrPem, privateKeyPem, matchingPrivateKeyPem: privateKeyPem };
  return Object.fromEntries(Object.entries(all).filter(([name]) => wanted.includes(name)));
}
