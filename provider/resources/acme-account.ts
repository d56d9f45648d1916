import { randomUUID } from "node:crypto";
import * as z from "zod";
import { accountOf, authorityOf } from "../acme/authority";
import { AcmeError, outage } from "../acme/errors";
import { accountKeyAt, AcmeAccountFact } from "../facts/acme-account";
import { PlanContext } from "../framework/resource/context";
import { field, nested, output } from "../framework/resource/field";
import { bool, email, lowerCase, text } from "../framework/resource/input-types";
import { defineResource } from "../framework/resource/lifecycle";
import { missingForNow, refuse, Sender, Step, warning, write } from "../framework/resource/steps";
import { newKey } from "../x509/key";

const Binding = nested(
  "ExternalAccountBinding",
  "What ties an ACME account to your customer account at an authority.",
  {
    keyId: field(text, "The key id that the authority gave you."),
    hmacKey: field(
      text.refine((key) => /^[\w+/-]+=*$/.test(key), "must be base64 text"),
      "The HMAC key that goes with it, in base64.",
    ),
  },
);

const inputs = z.object({
  acceptTerms: field(bool.optional(), "Set it to true to accept the authority's terms, which the preview names.", {
    neverDiffs: true,
  }),
  email: field(
    z.preprocess((value) => (typeof value === "string" ? value.replace(/^\s*mailto:/i, "") : value), email).optional(),
    "An address at which the authority can reach you. Let's Encrypt keeps none, and sends no expiry mail.",
    {
      meaning: lowerCase,
      omissionCounts: true,
    },
  ),
  externalAccountBinding: field(
    Binding.optional(),
    "For an authority that needs one. It is used only to register the account.",
    {
      secret: true,
      neverDiffs: true,
    },
  ),
});

const perAuthority = { changesWith: ["email"] };
const outputs = z.object({
  privateKeyPem: field(output, "The account's key. Pass it to an `AcmeCertificate` as `accountKeyPem`.", {
    secret: true,
  }),
  accountUrl: field(output, "The account's address at the authority.", perAuthority),
  directoryUrl: field(output, "The ACME directory at which it is registered.", perAuthority),
});

type Inputs = z.output<typeof inputs>;
type Outputs = z.output<typeof outputs>;

interface Owned {
  /** What the authority has accepted. */
  registered: { directory: string; email?: string };
}

const ON_DELETE = "Forgets the account's key, which revokes no certificate.";

async function planTerms(context: PlanContext<Inputs, Outputs, Owned>): Promise<{ says?: string; refusals: Step[] }> {
  const { inputs, known, given } = context;
  const { directory, host } = authorityOf(context);
  const found = await directory.get().catch(outage);
  if (found instanceof AcmeError) return { refusals: [missingForNow(found.message)] };
  const terms = `the terms of ${host}${found.meta.termsOfService ? ` at ${found.meta.termsOfService}` : ""}`;
  const faults = [
    known("acceptTerms") &&
      !inputs.acceptTerms &&
      `An account needs your consent to ${terms}. Read them, and set acceptTerms: true.`,
    found.meta.externalAccountRequired &&
      !given("externalAccountBinding") &&
      `${host} needs externalAccountBinding. Get its keyId and hmacKey from that authority.`,
    found.meta.caaIdentities?.includes("pki.goog") && !given("email") && `${host} needs a contact. Set email.`,
  ];
  return {
    says: `Registers the account, and accepts ${terms}.`,
    refusals: faults.flatMap((fault) => (fault ? refuse(fault) : [])),
  };
}

async function planRegistration(context: PlanContext<Inputs, Outputs, Owned>): Promise<Step<Owned, Outputs>[]> {
  const { email, externalAccountBinding: binding } = context.inputs;
  const { owned, observed } = context.state;
  const authority = authorityOf(context);
  const isRegistered = owned.registered?.directory === authority.url;
  if (isRegistered && owned.registered?.email === email) return [];
  const { says, refusals } = isRegistered
    ? { says: "Changes the account's email address.", refusals: [] }
    : await planTerms(context);
  const { privateKeyPem } = observed;
  // The key is in state before the authority hears of it, as authorities allow few new accounts.
  const makeKey = async () => ({ seen: { privateKeyPem: await newKey("p256") } });
  if (!privateKeyPem) return [...refusals, write("the account's key", { says, send: makeKey, local: true })];
  const send = async (sender: Sender) => {
    const account = accountOf(context, privateKeyPem, isRegistered ? observed.accountUrl : undefined);
    await (isRegistered ? account.setEmail(sender, email) : account.register(sender, { email, binding }));
    return {
      seen: { accountUrl: await account.url(), directoryUrl: authority.url },
      owned: { registered: { directory: authority.url, email } },
    };
  };
  // A change whose answer is lost may have had its effect.
  const first = { owned: { registered: isRegistered ? { directory: authority.url, email: "?" } : owned.registered } };
  return [...refusals, write("the registration of the account", { says, first, send })];
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "AcmeAccount",
  description:
    "An account at the authority for free certificates, which is Let's Encrypt unless `mijnhost:acmeDirectory` names another. One account serves all of a stack's certificates. When the directory changes, the same key is registered there.",
  onDelete: ON_DELETE,
  example: { acceptTerms: true },
  local: true,
  inputs,
  outputs,

  facts: (_, { observed: { directoryUrl, privateKeyPem, accountUrl } }) =>
    directoryUrl && privateKeyPem && accountUrl
      ? [AcmeAccountFact.about(accountKeyAt(directoryUrl, privateKeyPem), { url: accountUrl })]
      : [],
  // The directory is a setting, so no input shows that it has changed.
  reasonToPlan: () => "pending",
  plan: async (context) => ({ steps: await planRegistration(context) }),

  async read(context) {
    const { owned, observed } = context.state;
    const authority = authorityOf(context);
    if (owned.registered?.directory !== authority.url) return {};
    try {
      return (await accountOf(context, observed.privateKeyPem as string, observed.accountUrl).details.get()) && {};
    } catch (error) {
      if (!(error instanceof AcmeError)) throw error;
      return { warnings: [warning(`The account was not checked. ${error.message}`)] };
    }
  },

  deleteEffects: () => [{ says: ON_DELETE }],
  newId: () => `acme-account-${randomUUID()}`,
});
