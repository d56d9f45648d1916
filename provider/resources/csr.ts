import { generateKeyPair, randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { z } from "zod";
import { parseHostName } from "../dns/names";
import { field } from "../framework/field";
import { asSet, country, email, int, maybeEmpty, parsed, text } from "../framework/input-types";
import { defineResource } from "../framework/lifecycle";
import { makeCsr } from "../x509/csr";
import { output } from "./common-fields";

const certificateName = parsed((name) =>
  name.startsWith("*.") ? `*.${parseHostName(name.slice(2))}` : parseHostName(name),
);
const subjectPart = (schema: z.ZodType<string>, what: string) =>
  field(schema.optional(), `The subject's ${what}.`, { omissionCounts: true });

const inputs = z.object({
  commonName: field(
    certificateName.refine(
      (name) => name.length <= 64,
      "is longer than the 64 characters that a common name takes; put it in dnsNames",
    ),
    "The main host name, such as `example.com` or `*.example.com`.",
  ),
  dnsNames: field(z.array(certificateName).max(250).optional(), "Further host names, at most 250.", {
    omissionCounts: true,
    meaning: asSet,
  }),
  organization: subjectPart(maybeEmpty, "organization"),
  unit: subjectPart(maybeEmpty, "unit"),
  email: subjectPart(
    email.refine((address) => /^[ -~]+$/.test(address), "must be ASCII in a CSR"),
    "email address",
  ),
  country: subjectPart(country, "two-letter country code"),
  state: subjectPart(maybeEmpty, "state or province"),
  locality: subjectPart(maybeEmpty, "city"),
  rsaBits: field(
    int(2048)
      .refine((bits) => [2048, 3072, 4096].includes(bits), "must be 2048, 3072 or 4096")
      .default(2048),
    "The key size: 2048, 3072 or 4096. Changing it makes a new key.",
  ),
  keyVersion: field(text.optional(), "Any new string here makes a new key. Removing it keeps the key."),
});

const outputs = z.object({
  csrPem: field(output, "The request, for a `Certificate`.", { changesWith: Object.keys(inputs.shape) }),
  privateKeyPem: field(output, "The private key, as PKCS #8. It exists only in state.", {
    secret: true,
    changesWith: ["rsaBits", "keyVersion"],
  }),
});

type Inputs = z.output<typeof inputs>;

async function newKey(modulusLength: number): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength });
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

async function sign(wanted: Inputs, privateKeyPem: string): Promise<z.output<typeof outputs>> {
  const subject = {
    C: wanted.country,
    ST: wanted.state,
    L: wanted.locality,
    O: wanted.organization,
    OU: wanted.unit,
    CN: wanted.commonName,
    E: wanted.email,
  };
  const names = new Set([wanted.commonName, ...(wanted.dnsNames ?? []).toSorted()]);
  return { privateKeyPem, csrPem: await makeCsr(privateKeyPem, subject, [...names]) };
}

export default defineResource({
  kind: "Csr",
  description:
    "A private key and a certificate signing request, made locally. The key stays when the subject or names change.",
  onDelete: "Forgets the key.",
  example: { commonName: "example.com", dnsNames: ["www.example.com"] },
  local: true,
  inputs,
  outputs,

  plan(_, { inputs: known, olds, changed, known: isKnown }, { observed }) {
    const key = changed("rsaBits") || changed("keyVersion") ? undefined : olds.privateKeyPem;
    const wanted = known as Inputs;
    const send = async () => Object.assign(observed, await sign(wanted, key ?? (await newKey(wanted.rsaBits))));
    const loses = olds.privateKeyPem !== undefined && (key === undefined || !isKnown("rsaBits", "keyVersion"));
    const says =
      key === undefined
        ? "Makes a new private key, in place of the present one."
        : "May make a new private key, as rsaBits or keyVersion is not known yet.";
    return Promise.resolve([
      { says: loses ? says : undefined, loses, write: { what: "the request", send, confirmsItself: "last" } },
    ]);
  },

  planDelete: () => Promise.resolve([]),
  read: () => Promise.resolve(true),
  newId: () => `csr-${randomUUID()}`,
});
