import { z } from "zod";
import { ValidationEntry } from "../../api/shapes/certificates";
import { ValidationRow } from "../../dns/validation-rows";
import { field, Traits } from "../../framework/field";
import { bool, email, euros, id, int, lowerCase, oneOf, parsed, text, textUpTo } from "../../framework/input-types";
import { Wanted } from "../../framework/lifecycle";
import { Step } from "../../framework/plan";
import { State } from "../../framework/state";
import { OwnedOrder } from "../../orders/order";
import { parseCsr } from "../../x509/csr";
import { parsePrivateKey } from "../../x509/key";
import { hostName, output, retryOrder } from "../common-fields";

const REBUYS = "Changing it buys a new certificate, which needs `allowRepurchase` or `changesWaitForRenewal`.";
const NEXT_TIME = "A change counts from the next purchase.";

export const inputs = z.object({
  product: field(text.optional(), `The package's name or id. Required for an order. ${REBUYS}`, { meaning: lowerCase }),
  durationYears: field(int(1, 10).default(1), `One of the product's \`durationOptions\`. ${NEXT_TIME}`),
  csrPem: field(
    parsed((pem) => parseCsr(pem).pem, textUpTo(100_000)).optional(),
    `The signing request, from a \`Csr\` or your own. Required for an order. ${REBUYS}`,
    {
      meaning: (pem) => parseCsr(pem).fingerprint,
    },
  ),
  privateKeyPem: field(
    parsed(parsePrivateKey, textUpTo(100_000)).optional(),
    "The key of `csrPem`, for `matchingPrivateKeyPem`. It is never sent to the API.",
    { secret: true, omissionCounts: true },
  ),
  contactProfileId: field(id.optional(), `The contact profile to request it for. Required for an order. ${NEXT_TIME}`),
  approverEmail: field(
    email.optional(),
    `Who approves email validation; by default \`admin@\` the domain. ${NEXT_TIME}`,
    { meaning: lowerCase },
  ),
  validationMethod: field(
    oneOf("dns", "http", "https", "email").default("dns"),
    `How control of the names is proven. A wildcard needs \`dns\` or \`email\`. ${NEXT_TIME}`,
  ),
  validationZone: field(
    hostName.optional(),
    "The zone in this account to write the validation records to. Omitted: you place them, from `validations`.",
    { omissionCounts: true },
  ),
  waitForIssuance: field(
    bool.default(true),
    "Wait until the certificate is issued. Set it to false when other resources do the validation.",
  ),
  renewBeforeDays: field(
    int(1, 3650).optional(),
    "Opens the renewal window this many days before the expiry, at most half the lifetime. Inside it, `up` buys a new certificate. If the package is still paid for, that needs `renewByPurchase`; otherwise `up` warns, and fails from 7 days before the expiry.",
    { omissionCounts: true },
  ),
  renewByPurchase: field(
    bool.optional(),
    "Buys a new package inside the renewal window even though the present one is still paid for, up to `maxPrice`. Without `renewBeforeDays`, the window is 30 days.",
    { omissionCounts: true },
  ),
  changesWaitForRenewal: field(
    bool.optional(),
    "Keeps the present certificate when `product` or `csrPem` does not fit it, and uses them at the next renewal.",
    { omissionCounts: true },
  ),
  maxPrice: field(euros.optional(), "Refuses a purchase or renewal that costs more, in euros without VAT.", {
    neverDiffs: true,
  }),
  allowRepurchase: field(
    id.optional(),
    "Set it to the current `certificateId` to allow one new purchase for a changed product or CSR.",
    { neverDiffs: true },
  ),
  retryOrder,
  adoptId: field(
    id.optional(),
    "Takes over this package instead of ordering. It counts once, when a package is needed.",
    { neverDiffs: true },
  ),
});

export function issuedFields(traits: Traits = {}) {
  const pem = (what: string) => field(output, `${what} Empty until it is issued.`, traits);
  return {
    certificatePem: pem("The certificate."),
    intermediatePem: pem("The intermediate certificate."),
    rootPem: pem("The root certificate."),
    fullChainPem: pem("The certificate and the intermediate, as a web server wants them."),
    expirationDate: pem("The last day of validity, as `YYYY-MM-DD`."),
  };
}

const perPurchase = {
  changesWith: ["product", "csrPem", "waitForIssuance", "validationZone", "changesWaitForRenewal"],
};

export const outputs = z.object({
  certificateId: field(output, "The API's id of the current package.", perPurchase),
  orderId: field(z.string().optional(), "The order that bought it; absent for an adopted package.", perPurchase),
  certificateStatus: field(output, "`REQ` while being validated, `ACT` once issued.", perPurchase),
  validations: field(
    z.array(ValidationEntry).default([]),
    "What the authority expects, sorted and without duplicates.",
    perPurchase,
  ),
  ...issuedFields(perPurchase),
  matchingPrivateKeyPem: field(
    output,
    "The key that fits `certificatePem`, also while a certificate for a new key is awaited. Empty unless `privateKeyPem` is set and has held that key.",
    { secret: true, changesWith: [...perPurchase.changesWith, "privateKeyPem"] },
  ),
  packageEndDate: field(output, "The day to which the package is paid.", perPurchase),
  price: field(
    z.number().optional(),
    "The estimate at ordering, in euros without VAT; absent for an adopted package.",
    perPurchase,
  ),
});

export type Inputs = z.output<typeof inputs>;

export type Outputs = z.output<typeof outputs>;

export interface OrderBody {
  productId: string;
  duration: number;
  /** Every spelling of the product. */
  product: string[];
  price: number;
}

/** The input that a package does not fit. */
export type Mismatch = "product" | "csrPem";

export interface Owned extends OwnedOrder<OrderBody> {
  certificateId: string;
  /** The packages that it held before, which it may go back to. */
  earlierIds: string[];
  /** Every spelling of the current package's product. */
  product: string[];
  /** The fingerprint of the CSR that the current package was requested with. */
  csr: string;
  /** The private key of that CSR, if the program gave it. */
  requestKey: string;
  /** The package that the PEM outputs come from. During a renewal it is the old one. */
  issuedId: string;
  /** The `adoptId` that has been used up. */
  adoptedId: string;
  /** The validation records that it wrote. */
  rows: ValidationRow[];
  /** The update that follows an import buys nothing. */
  imported: boolean;
  /** The input that an imported package does not fit. */
  mismatch: Mismatch;
  /** The change that waits for the next renewal. */
  waiting: Mismatch;
}

export type CertificateState = State<Inputs, Outputs, Owned>;
export type CertificateWanted = Wanted<Inputs, Outputs>;
export type CertificateStep = Step<Owned>;
