import * as z from "zod";
import { HeldRows } from "../../dns/steps/validation";
import { confirmChangeField } from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { field, output } from "../../framework/resource/field";
import { asSet, bool, lowerCase, oneOf, parsed, text, textUpTo } from "../../framework/resource/input-types";
import { runEvent, Step } from "../../framework/resource/steps";
import { certificateName, issuedFields } from "../../issuance/fields";
import { Place } from "../../issuance/obstacles";
import { parseCsr } from "../../x509/csr";
import { KEY_TYPES, KeyType, parseAccountKey } from "../../x509/key";

export const MOST_NAMES = 100;
const REISSUES = "Changing it issues a new certificate.";

/** The codes of RFC 5280, 5.3.1, for the reasons that a subscriber may give. */
export const REASON_CODES = { unspecified: 0, keyCompromise: 1, superseded: 4, cessationOfOperation: 5 };
const REASONS = Object.keys(REASON_CODES) as [keyof typeof REASON_CODES];

const spellReason = (given: unknown) =>
  REASONS.find(
    (reason) =>
      reason.toLowerCase() ===
      String(given)
        .toLowerCase()
        .replace(/[\s_-]/g, ""),
  ) ?? given;

export const inputs = z.object({
  accountKeyPem: field(
    parsed(parseAccountKey, textUpTo(100_000)),
    "The `privateKeyPem` of an `AcmeAccount`, or the key of an existing account as PEM or as certbot's JWK. Changing it affects only the next renewal.",
    {
      secret: true,
      neverDiffs: true,
    },
  ),
  dnsNames: field(
    z
      .array(certificateName)
      .min(1, "needs at least one name")
      .max(MOST_NAMES, `has more than the limit of ${MOST_NAMES} names`)
      .optional(),
    `The host names to cover, such as \`example.com\` and \`*.example.com\`. You can give at most ${MOST_NAMES}. ${REISSUES}`,
    { meaning: asSet, omissionCounts: true },
  ),
  keyType: field(
    z
      .preprocess((value) => (typeof value === "string" ? value.replace(/[ _-]/g, "") : value), oneOf(...KEY_TYPES))
      .optional(),
    `The kind of key, which is new for each certificate. The default is \`p256\`. ${REISSUES}`,
    { omissionCounts: true },
  ),
  csrPem: field(
    parsed((pem) => parseCsr(pem).pem, textUpTo(100_000)).optional(),
    `Your own certificate signing request, in place of \`dnsNames\` and \`keyType\`. The key then stays with you. ${REISSUES}`,
    { meaning: (pem) => parseCsr(pem).fingerprint, omissionCounts: true },
  ),
  profile: field(
    text.optional(),
    `A profile that the authority offers, such as Let's Encrypt's \`shortlived\`. ${REISSUES}`,
    { omissionCounts: true },
  ),
  preferredChain: field(
    text.optional(),
    `The common name of the root that the chain should lead to, such as \`ISRG Root X1\`. If the authority offers no such chain, you get its default one and a warning. ${REISSUES}`,
    { meaning: lowerCase, omissionCounts: true },
  ),
  confirmChange: confirmChangeField(
    "To replace a certificate of Let's Encrypt's production directory by one from elsewhere, set this to the token in the refusal.",
  ),
  revokeOnDelete: field(bool.optional(), "If true, deleting the resource revokes its present certificate.", {
    omissionCounts: true,
  }),
  revocationReason: field(
    z.preprocess(spellReason, z.enum(REASONS)).optional(),
    "The reason that `revokeOnDelete` gives. Use `keyCompromise` for a key that has leaked.",
    { omissionCounts: true },
  ),
});

const perCertificate = { changesWith: ["dnsNames", "keyType", "csrPem", "profile", "preferredChain"] };
const { rootPem, ...issued } = issuedFields(perCertificate);

export const outputs = z.object({
  ...issued,
  rootPem: field(
    rootPem,
    "The root certificate. It is empty unless the authority sends it, which Let's Encrypt does not.",
    perCertificate,
  ),
  privateKeyPem: field(output, "The key of `certificatePem`, as PKCS #8. It is empty with `csrPem`.", {
    secret: true,
    ...perCertificate,
  }),
  matchingPrivateKeyPem: field(output, "The same key, under the name that it has in a `Certificate`.", {
    secret: true,
    ...perCertificate,
  }),
  directoryUrl: field(output, "The ACME directory that issued it.", perCertificate),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

/** All that tells one certificate from another, apart from its dates. */
export interface WantedCertificate {
  directory: string;
  /** Sorted. */
  names: readonly string[];
  keyType?: KeyType;
  csrFingerprint?: string;
  profile?: string;
  /** In lower case. */
  preferredChain?: string;
}

export interface OpenOrder {
  request: WantedCertificate;
  accountKeyPem: string;
  accountUrl?: string;
  url: string;
  authorizations: string[];
  /** Those whose challenge the authority was asked to look at, until it has. */
  answered: string[];
  answeredAt?: number;
  csrPem: string;
  privateKeyPem: string;
}

export interface Owned extends HeldRows {
  /** What the outputs were issued for. */
  issued: {
    request: WantedCertificate;
    accountKeyPem: string;
    accountUrl?: string;
    renewalInfoUrl?: string;
    /** By host: where its challenge went, for a renewal that cannot ask DNS. */
    places?: Record<string, Place>;
  };
  order: OpenOrder;
  /** By record name: when the authority last looked at a challenge. It may cache what it saw for the record's TTL. */
  lookedAt: Record<string, number>;
  /** Why the last order came to nothing. After a rate limit, that account does not order the same again before `retryAt`. */
  failure: { reason: string; request: WantedCertificate; retryAt?: number; accountDigest?: string };
}

export type AcmeContext = PlanContext<Inputs, Outputs, Owned>;
export type AcmeState = AcmeContext["state"];
export type AcmeStep = Step<Owned, Outputs>;

export const ORDER_FAILED = runEvent("an order came to nothing");
/** An order that another client has spoilt is placed again, this often in one run. */
export const REORDERS = [runEvent("a second order is needed"), runEvent("a third order is needed")];
export const AUTHORITY_LOOKED = runEvent("the authority looked at a challenge");
