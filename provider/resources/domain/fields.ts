import { z } from "zod";
import { DnssecDs } from "../../api/shapes/domains";
import { field, nested } from "../../framework/field";
import { asSet, bool, euros, id, int, lowerCase, oneOf, text, textUpTo } from "../../framework/input-types";
import { Wanted } from "../../framework/lifecycle";
import { Step } from "../../framework/plan";
import { State } from "../../framework/state";
import { OwnedOrder } from "../../orders/order";
import { hostName, output, outputList, retryOrder } from "../common-fields";

const among = (...allowed: number[]) =>
  int(0).refine((value) => allowed.includes(value), `must be one of ${allowed.join(", ")}`);
const role = (name: string) => field(id.optional(), `The profile id of the ${name}.`);
const forOrder = { neverDiffs: true };

const DomainContacts = nested("DomainContacts", "Contact profile ids by role. An omitted role is not managed.", {
  owner: role("owner"),
  admin: role("administrative contact"),
  tech: role("technical contact"),
  billing: role("billing contact"),
  reseller: role("reseller"),
});

const DomainDnssec = nested("DomainDnssec", "DNSSEC at the registry. Give a key only for outside nameservers.", {
  enabled: field(bool, "False removes all keys."),
  flags: field(among(256, 257).optional(), "256 or 257."),
  alg: field(among(6, 8, 10, 12, 13, 15, 16).optional(), "The algorithm's number."),
  pubKey: field(
    textUpTo(10_000)
      .transform((key) => key.replace(/\s/g, ""))
      .optional(),
    "The public key, in base64.",
  ),
}).refine(
  ({ flags, alg, pubKey }) => new Set([flags, alg, pubKey].map((part) => part === undefined)).size === 1,
  "takes flags, alg and pubKey together, or none of them",
);

const DomainForwarder = nested("DomainForwarder", "A web redirect for the domain.", {
  enabled: field(bool.default(true), "Whether the domain redirects."),
  type: field(among(301, 302, 303).default(301), "The HTTP status: 301, 302 or 303."),
  url: field(
    text
      .refine(
        (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
        "must be a URL that starts with https:// or http://",
      )
      .optional(),
    "Where to.",
  ),
}).refine(({ enabled, url }) => !enabled || url !== undefined, "needs a url, or enabled: false");

const tag = text
  .transform(lowerCase)
  .refine((value) => /^[a-z0-9._-]+$/.test(value), 'takes only letters, digits, ".", "-" and "_"');

export const inputs = z.object({
  domainName: field(hostName, "The domain, such as `example.com`.", { replaces: true }),
  orderType: field(
    oneOf("register", "transfer").optional(),
    "How to get the domain. Omit it for one that the account already holds.",
    forOrder,
  ),
  transferCode: field(text.optional(), "The code from the current registrar.", {
    ...forOrder,
    secret: true,
    verbatim: true,
  }),
  waitForTransfer: field(
    bool.default(false),
    "Wait until a transfer has completed. Otherwise the settings are applied by an `up --refresh` after it has.",
    forOrder,
  ),
  acceptPremiumPrice: field(euros.optional(), "The exact price of a premium domain, which its order needs.", forOrder),
  maxPrice: field(euros.optional(), "Refuses an order that costs more, in euros without VAT.", forOrder),
  contacts: field(
    DomainContacts.optional(),
    "The contact profiles. An order takes the account's defaults for the rest.",
  ),
  nameserverProfile: field(
    text.optional(),
    "The alias of a nameserver profile; `default-mijnhost` for mijn.host's own.",
    { meaning: lowerCase },
  ),
  dnsTemplateId: field(
    id.optional(),
    "The DNS template that the zone starts with. It counts only for the order.",
    forOrder,
  ),
  locked: field(bool.optional(), "The transfer lock, where the extension has one."),
  dnssec: field(DomainDnssec.optional(), "DNSSEC.", { meaning: (dnssec) => dnssec.enabled && dnssec }),
  forwarder: field(DomainForwarder.optional(), "A web redirect.", {
    meaning: ({ enabled, type, url = "" }) => enabled && [type, new URL(url).href],
  }),
  tags: field(z.array(tag).max(100).optional(), "All its tags; `[]` clears them.", { verbatim: true, meaning: asSet }),
  autoRenew: field(bool.optional(), "False cancels the domain at the end of its period; true undoes that."),
  cancelOnDelete: field(bool.default(false), "Cancel the domain when the resource is removed."),
  retryOrder,
});

export const outputs = z.object({
  orderId: field(z.string().optional(), "The order that bought it; absent for a domain that was already held."),
  price: field(z.number().optional(), "The estimate at ordering, in euros without VAT."),
  status: field(output, "The API's own word, in lower case.", { changesWith: ["autoRenew"] }),
  renewalDate: field(output, "The end of the current period, as `YYYY-MM-DD`."),
  nameservers: field(outputList, "The nameservers, sorted.", { changesWith: ["nameserverProfile"] }),
  dnssecDs: field(z.array(DnssecDs).default([]), "The DS records at the registry.", {
    changesWith: ["dnssec", "nameserverProfile"],
  }),
});

export type Inputs = z.output<typeof inputs>;

export type Outputs = z.output<typeof outputs>;

export interface Owned extends OwnedOrder<{ type?: Inputs["orderType"] }> {
  domain: string;
}

export type DomainState = State<Inputs, Outputs, Owned>;
export type DomainWanted = Wanted<Inputs, Outputs>;
export type DomainStep = Step<Owned>;
