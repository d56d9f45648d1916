import * as z from "zod";
import { ValidationEntry } from "../../api/shapes/certificates";
import { hostName } from "../../dns/fields";
import { HeldRows } from "../../dns/steps/validation";
import { PlanContext } from "../../framework/resource/context";
import { field, output } from "../../framework/resource/field";
import {
  bool,
  email,
  euros,
  id,
  int,
  lowerCase,
  oneOf,
  parsed,
  text,
  textUpTo,
} from "../../framework/resource/input-types";
import { Patch, Step } from "../../framework/resource/steps";
import { issuedFields } from "../../issuance/fields";
import { OwnedOrder, retryOrderField } from "../../orders/order";
import { parseCsr } from "../../x509/csr";
import { parsePrivateKey } from "../../x509/key";

const REBUYS = "Changing it buys a new certificate, which needs `allowRepurchase` or `changesWaitForRenewal`.";
const NEXT_TIME = "Changing it affects only the next purchase.";

export const inputs = z.object({
  product: field(text.optional(), `The name or id of the certificate product, which an order needs. ${REBUYS}`, {
    meaning: lowerCase,
  }),
  durationYears: field(
    int(1, 10).default(1),
    `The number of years to buy, which must be one of the product's \`durationOptions\`. ${NEXT_TIME}`,
  ),
  csrPem: field(
    parsed((pem) => parseCsr(pem).pem, textUpTo(100_000)).optional(),
    `The certificate signing request, which an order needs. Take it from a \`Csr\`, or give your own. ${REBUYS}`,
    {
      meaning: (pem) => parseCsr(pem).fingerprint,
    },
  ),
  privateKeyPem: field(
    parsed(parsePrivateKey, textUpTo(100_000)).optional(),
    "The private key of `csrPem`. Set it to get the output `matchingPrivateKeyPem`. It is never sent to the API.",
    { secret: true, omissionCounts: true },
  ),
  contactProfileId: field(
    id.optional(),
    `The id of the contact profile in whose name the certificate is requested, which an order needs. ${NEXT_TIME}`,
  ),
  approverEmail: field(
    email.optional(),
    `The address that approves a validation by email. The API wants one for every method. The default is \`admin@\` at the domain. ${NEXT_TIME}`,
    { meaning: lowerCase },
  ),
  validationMethod: field(
    oneOf("dns", "http", "https", "email").default("dns"),
    `How you prove that you control the names. A wildcard needs \`dns\` or \`email\`. ${NEXT_TIME}`,
  ),
  validationZone: field(
    hostName.optional(),
    "The domain in this account whose zone gets the validation records. If you omit it, you must create the records or files in `validations` yourself.",
    { omissionCounts: true },
  ),
  waitForIssuance: field(
    bool.default(true),
    "Whether to wait until the certificate is issued. Set it to false when other resources do the validation.",
  ),
  renewBeforeDays: field(
    int(1, 3650).optional(),
    "How many days before its expiry the certificate is due for renewal, up to half its lifetime. From then on, `pulumi up` buys a new package. If the present package is paid for more than 60 days past the expiry, that purchase needs `renewByPurchase`. Without it, `pulumi up` warns, and fails from 7 days before the expiry.",
    { omissionCounts: true, mayCharge: "once" },
  ),
  renewByPurchase: field(
    bool.optional(),
    "If true, a renewal buys a new package even though the present one is still paid for. `maxPrice` limits the price. Without `renewBeforeDays`, the renewal is due 30 days before the expiry.",
    { omissionCounts: true, mayCharge: "once" },
  ),
  changesWaitForRenewal: field(
    bool.optional(),
    "If true, a `product` or `csrPem` that does not fit the present certificate buys nothing now, and is used at the next renewal.",
    { omissionCounts: true },
  ),
  maxPrice: field(
    euros.optional(),
    "The most that you want to pay for a purchase or renewal, in euros without VAT. One that costs more is refused.",
    {
      neverDiffs: true,
    },
  ),
  allowRepurchase: field(
    id.optional(),
    "Set it to the current `certificateId` to allow one new purchase for a changed product or CSR. For a first purchase, set it to the id of a package that covers the names already.",
    { neverDiffs: true, mayCharge: "once" },
  ),
  retryOrder: retryOrderField("once"),
  adoptId: field(
    id.optional(),
    "The id of an existing certificate package to use instead of ordering one. It is used only once, at the moment that the resource needs a package.",
    { neverDiffs: true },
  ),
});

const perPurchase = {
  changesWith: ["product", "csrPem", "waitForIssuance", "validationZone", "changesWaitForRenewal"],
};

export const outputs = z.object({
  certificateId: field(output, "The API's id of the current package.", perPurchase),
  orderId: field(
    z.string().optional(),
    "The id of the order that bought the package. An adopted package has none.",
    perPurchase,
  ),
  certificateStatus: field(
    output,
    "The status is `REQ` while the certificate is being validated, and `ACT` once it is issued.",
    perPurchase,
  ),
  validations: field(
    z.array(ValidationEntry).default([]),
    "The records or files that the certificate authority expects as proof, sorted and without duplicates.",
    perPurchase,
  ),
  ...issuedFields(perPurchase),
  matchingPrivateKeyPem: field(
    output,
    "The private key that fits `certificatePem`, even while a certificate for a new key is not issued yet. It is empty if the input `privateKeyPem` has never held that key.",
    { secret: true, changesWith: [...perPurchase.changesWith, "privateKeyPem"] },
  ),
  packageEndDate: field(output, "The date until which the package is paid for.", perPurchase),
  price: field(
    z.number().optional(),
    "The price that was estimated for the order, in euros without VAT. An adopted package has none.",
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

export interface Owned extends OwnedOrder<OrderBody>, HeldRows {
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
  /** The update that follows an import buys nothing. */
  imported: boolean;
  /** The input that an imported package does not fit. */
  mismatch: Mismatch;
  /** The change that waits for the next renewal. */
  waiting: Mismatch;
}

export type CertificateContext = PlanContext<Inputs, Outputs, Owned>;
export type CertificateState = CertificateContext["state"];
export type CertificateStep = Step<Owned, Outputs>;
export type CertificatePatch = Patch<Owned, Outputs>;
