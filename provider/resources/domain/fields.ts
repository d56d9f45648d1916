import * as z from "zod";
import { checkNameText } from "../../api/names";
import { DnssecDs } from "../../api/shapes/domains";
import { DnssecKey } from "../../api/types";
import { hostName } from "../../dns/fields";
import { CacheWait } from "../../dns/moves/cache-waits";
import { fitsAlgorithm, KEY_FORMS, readKeys, readKeyText } from "../../dns/records/dnssec";
import { confirmChangeField, CountsTokens } from "../../framework/resource/confirm-change";
import { PlanContext } from "../../framework/resource/context";
import { field, Frozen, nested, output, outputList } from "../../framework/resource/field";
import {
  asSet,
  bool,
  euros,
  id,
  int,
  lowerCase,
  oneOf,
  parsed,
  text,
  textUpTo,
} from "../../framework/resource/input-types";
import { Plan, runEvent, Step } from "../../framework/resource/steps";
import { OwnedOrder, retryOrderField } from "../../orders/order";
import { attempt, Objection } from "../../shared/errors";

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

const ALGORITHMS = Object.keys(KEY_FORMS).map(Number);
const KEY_FLAGS = [256, 257];

type KeyParts = Partial<DnssecKey>;

function faultOfKey({ pubKey: given, ...apart }: KeyParts): string | undefined {
  if (given === undefined)
    return (apart.flags ?? apart.alg) === undefined ? undefined : "needs a pubKey with flags and alg";
  if (readKeys(given).length > 1)
    return "has a pubKey with several keys that could be meant. Give only the one that your DNS host names for the DS record";
  const { flags = apart.flags, alg = apart.alg, pubKey } = readKeyText(given);
  if (pubKey === "")
    return "has a pubKey that holds no key. If that is what dig prints, have your DNS host sign the zone first";
  if (flags === undefined || alg === undefined)
    return 'needs flags and alg, or a pubKey that starts with them, such as "257 3 13 <key>". Give the DNSKEY record, and not the DS record';
  if (flags !== (apart.flags ?? flags) || alg !== (apart.alg ?? alg))
    return `has a pubKey with the flags ${flags} and the algorithm ${alg}, which differ from flags and alg. Omit those two`;
  if (!KEY_FLAGS.includes(flags) || !ALGORITHMS.includes(alg))
    return `has a pubKey that the API does not take. Its flags must be 256 or 257, and its algorithm one of ${ALGORITHMS.join(", ")}`;
  return fitsAlgorithm({ flags, alg, pubKey })
    ? undefined
    : `has a pubKey that is no key of the algorithm ${alg}. Copy the whole DNSKEY record, and not the DS record, from your DNS host`;
}

const DomainDnssec = nested("DomainDnssec", "DNSSEC at the registry. Give a key only for outside nameservers.", {
  enabled: field(bool, "Whether DNSSEC is on. Setting it to false removes all keys."),
  flags: field(among(...KEY_FLAGS).optional(), "The key's flags, which are 256 or 257."),
  alg: field(among(...ALGORITHMS).optional(), "The algorithm's number."),
  pubKey: field(
    textUpTo(10_000).optional(),
    "The public key, in base64. You can also paste it as DNS tools print it, such as `257 3 13 <key>`, and omit `flags` and `alg`. Of both lines of `dig`, the key-signing key is taken.",
  ),
})
  .superRefine((dnssec, context) => {
    const message = dnssec.enabled && faultOfKey(dnssec);
    if (message) context.addIssue({ code: "custom", message });
  })
  .overwrite((dnssec) => ({ ...dnssec, ...(dnssec.pubKey !== undefined && readKeyText(dnssec.pubKey)) }));

function checkUrlHost(url: string): string {
  const fault = attempt(() => checkNameText(/^\w+:\/\/([^/?#]*)/.exec(url)?.[1] ?? ""));
  if (fault instanceof Objection && URL.canParse(url)) throw new Objection(fault.message, new URL(url).href);
  return url;
}

const DomainForwarder = nested("DomainForwarder", "A web redirect for the domain.", {
  enabled: field(bool.default(true), "Whether the domain redirects."),
  type: field(among(301, 302, 303).default(301), "The HTTP status: 301, 302 or 303."),
  url: field(
    parsed(checkUrlHost)
      .refine(
        (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
        "must be a URL that starts with https:// or http://",
      )
      .optional(),
    "The URL to redirect to.",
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
  transferCode: field(text.optional(), "The code from the current registrar that authorizes a transfer.", {
    ...forOrder,
    secret: true,
    verbatim: true,
  }),
  waitForTransfer: field(
    bool.default(false),
    "Whether to wait until a transfer has completed. If you do not wait, the first `pulumi up` after the transfer applies the domain's settings.",
    forOrder,
  ),
  acceptPremiumPrice: field(euros.optional(), "To order a premium domain, set this to its exact price.", forOrder),
  maxPrice: field(
    euros.optional(),
    "The most that you want to pay for the order, in euros without VAT. An order that costs more is refused.",
    forOrder,
  ),
  contacts: field(
    DomainContacts.optional(),
    "The contact profile for each role. An order uses the account's default profile for a role that you omit.",
  ),
  nameserverProfile: field(
    text.optional(),
    "The alias of a nameserver profile. For mijn.host's own nameservers, give `default-mijnhost`.",
    { meaning: lowerCase },
  ),
  dnsTemplateId: field(
    id.optional(),
    "The id of the DNS template that the zone starts with. It is sent only with the order, so changing it later does nothing.",
    forOrder,
  ),
  locked: field(
    bool.optional(),
    "Whether the domain is locked against transfers. Not every extension has such a lock.",
  ),
  dnssec: field(DomainDnssec.optional(), "The domain's DNSSEC settings at the registry.", {
    meaning: (dnssec) => dnssec.enabled && dnssec,
  }),
  forwarder: field(DomainForwarder.optional(), "A redirect that sends the domain's web visitors to another URL.", {
    meaning: ({ enabled, type, url = "" }) => enabled && [type, new URL(url).href],
  }),
  tags: field(z.array(tag).max(100).optional(), "All tags of the domain. An empty list removes them.", {
    verbatim: true,
    meaning: asSet,
  }),
  autoRenew: field(
    bool.optional(),
    "If false, the domain is cancelled and ends with its current period. Setting it to true undoes a cancellation.",
    { mayLose: "If it is false, the domain is cancelled." },
  ),
  cancelOnDelete: field(bool.default(false), "If true, deleting the resource cancels the domain."),
  confirmChange: confirmChangeField(
    "To make a transfer, a change of nameservers or a change to DNSSEC that was refused as unsafe or as unchecked, set this to the token in the refusal.",
  ),
  retryOrder: field(
    retryOrderField("once"),
    "To order again after an order has failed, when it is unclear whether it was placed, or after the domain has left the account, set this to any new string. At other times, changing it orders nothing.",
    { neverDiffs: true, mayCharge: "once" },
  ),
});

export const outputs = z.object({
  orderId: field(
    z.string().optional(),
    "The id of the order that bought the domain. A domain that the account already held has none.",
  ),
  price: field(z.number().optional(), "The price that was estimated for the order, in euros without VAT."),
  status: field(output, "The API's own word for the domain's status, in lower case.", { changesWith: ["autoRenew"] }),
  renewalDate: field(output, "The end of the current period, as `YYYY-MM-DD`."),
  nameservers: field(outputList, "The nameservers, sorted.", { changesWith: ["nameserverProfile"] }),
  dnssecDs: field(z.array(DnssecDs).default([]), "The DS records at the registry.", {
    changesWith: ["dnssec", "nameserverProfile"],
  }),
});

export type Inputs = z.output<typeof inputs>;

export type Outputs = z.output<typeof outputs>;

/** The inputs that the API holds for a domain. */
export const SETTINGS = [
  "contacts",
  "nameserverProfile",
  "locked",
  "dnssec",
  "forwarder",
  "tags",
  "autoRenew",
] as const;

export type Settings = Frozen<Pick<Partial<Inputs>, (typeof SETTINGS)[number]>>;

/** What the registry held at the last look, and what resolvers may still hold of earlier times. */
export interface Registry {
  signed: boolean;
  /** Absent for a domain that had none before. */
  nameservers?: string[];
  transferring?: boolean;
  /** In seconds, as read just before a write that changes them. */
  dsTtl?: number;
  delegationTtl?: number;
  oldDs?: CacheWait;
  oldDelegation?: CacheWait;
}

export interface Owned extends OwnedOrder<{ type?: Inputs["orderType"] }>, CountsTokens {
  domain: string;
  /** In euros a year without VAT, as it was when it was last needed. */
  renewalPrice: number;
  premium: boolean;
  /** It is declared `locked`, and its registry has no lock. No update can mend that, so it is no change. */
  hasNoLock: boolean;
  /** It was in the account, and is no longer. */
  left: boolean;
  /** The settings that the API has accepted. They stand in for those that it does not show. */
  sent: Settings;
  /** The settings that a transfer leaves for a later run. Until then, they are no drift. */
  deferred: string[];
  registry: Registry;
  /** The last refresh found a key at the registry that mijn.host's nameservers do not serve. */
  staleKey: boolean;
  /** When we last turned DNSSEC on with mijn.host's own key. */
  signedAt: number;
  /** When a run last set out to switch the domain to mijn.host's nameservers. */
  switchedAt: number;
}

export const SWITCHES = runEvent("the domain switches to mijn.host's nameservers");

export type DomainContext = PlanContext<Inputs, Outputs, Owned>;
export type DomainState = DomainContext["state"];
export type DomainStep = Step<Owned, Inputs & Outputs>;
export type DomainPlan = Plan<Owned, Inputs & Outputs>;
