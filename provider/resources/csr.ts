import { randomUUID } from "node:crypto";
import * as z from "zod";
import { Line } from "../framework/format/lines";
import { field, output } from "../framework/resource/field";
import { asSet, country, email, int, maybeEmpty, text } from "../framework/resource/input-types";
import { defineResource } from "../framework/resource/lifecycle";
import { Migrations } from "../framework/resource/migrations";
import { write } from "../framework/resource/steps";
import { certificateName } from "../issuance/fields";
import { makeCsr } from "../x509/csr";
import { KeyType, newKey } from "../x509/key";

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
  dnsNames: field(
    z.array(certificateName).max(250).optional(),
    "The other host names that the certificate should cover. You can give at most 250.",
    {
      omissionCounts: true,
      meaning: asSet,
    },
  ),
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
    "The key size: 2048, 3072 or 4096. Changing it makes a new key, and changing it back restores the earlier key.",
  ),
  keyVersion: field(
    text.optional(),
    "To make a new key, set this to any new string. The last five keys are kept, so going back to an earlier string restores its key. Removing the input restores the key that was made without it, if that key is still kept, and otherwise keeps the present key.",
  ),
});

const outputs = z.object({
  csrPem: field(output, "The certificate signing request in PEM format. Pass it to a `Certificate`.", {
    changesWith: Object.keys(inputs.shape),
  }),
  privateKeyPem: field(output, "The private key, as PKCS #8. It exists only in state.", {
    secret: true,
    changesWith: ["rsaBits", "keyVersion"],
  }),
});

type Inputs = z.output<typeof inputs>;

const KEYS_KEPT = 5;

interface Key extends Pick<Inputs, "keyVersion" | "rsaBits"> {
  privateKeyPem: string;
}

interface Owned {
  /** The present key, and then the earlier ones by their last use. */
  keys: readonly Key[];
}

const migrations: Migrations = {
  // State from before keys were kept has only the present one, in its outputs.
  3: ({ outputs: { keyVersion, rsaBits = 2048, privateKeyPem }, owned }) => ({
    owned: { keys: owned.keys ?? (privateKeyPem ? [{ keyVersion, rsaBits, privateKeyPem }] : []) },
  }),
};

function keyFor({ keyVersion, rsaBits }: Partial<Inputs>, keys: readonly Key[]): Key | undefined {
  const sized = keys.filter((key) => key.rsaBits === rsaBits);
  return sized.find((key) => key.keyVersion === keyVersion) ?? (keyVersion === undefined ? sized[0] : undefined);
}

function describeKey(keys: readonly Key[], kept: Key | undefined, isKnown: boolean): Line {
  const [present] = keys;
  if (!present) return { says: "Makes a new private key, which exists only in state." };
  if (!isKnown) return { says: "May make a new private key, as rsaBits or keyVersion is not known yet.", loses: true };
  if (kept === present) return {};
  if (kept) return { says: "Goes back to an earlier private key. The present one is kept too.", warns: true };
  const dropped = keys.length < KEYS_KEPT ? "" : ` The oldest of the ${KEYS_KEPT} kept keys is forgotten.`;
  return {
    says: `Makes a new private key, in place of the present one. Undoing this edit restores that one.${dropped}`,
    loses: true,
  };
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

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "Csr",
  description:
    "A private key and a certificate signing request, which are made on your own machine. The key stays when the subject or names change.",
  onDelete: "Removes its private keys from state, which holds the only copy.",
  example: { commonName: "example.com", dnsNames: ["www.example.com"] },
  local: true,
  inputs,
  outputs,

  // Removing keyVersion is no changed input, but it may call for an earlier key.
  reasonToPlan: (wanted, { owned: { keys = [] } }) => (keyFor(wanted, keys) === keys[0] ? undefined : "pending"),

  plan({ inputs: given, known, state: { owned } }) {
    const wanted = given as Inputs;
    const { keys = [] } = owned;
    const kept = keyFor(wanted, keys);
    const send = async () => {
      const { keyVersion, rsaBits } = wanted;
      const key = kept ?? { keyVersion, rsaBits, privateKeyPem: await newKey(`rsa${rsaBits}` as KeyType) };
      return {
        seen: { ...(await sign(wanted, key.privateKeyPem)), keyVersion: key.keyVersion },
        owned: { keys: [key, ...keys.filter((other) => other !== key)].slice(0, KEYS_KEPT) },
      };
    };
    const line = describeKey(keys, kept, known("rsaBits", "keyVersion"));
    return Promise.resolve({ steps: [write("the request", { ...line, send, confirmsItself: "last", local: true })] });
  },

  read: () => Promise.resolve({}),
  migrations,
  newId: () => `csr-${randomUUID()}`,
});
