export const DIALECT_NAMES = ["plain", "nested", "dutch", "alien", "misleading"] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

/** How the sandbox behaves where the API's documentation leaves room. A test may change it at any time. */
export interface Behaviour {
  /** The form of the undescribed responses. `alien` has keys that mean nothing, and `misleading` has decoys. */
  dialect: DialectName;
  /** Added to every request: a fixed part, and a random part of up to `jitterMs`. */
  latencyMs: number;
  jitterMs: number;
  /** How long an order takes. `Infinity` holds all orders until it is lowered again. */
  orderMs: number;
  /** While set, an order that falls due fails with this text, and is refunded. */
  orderFailure?: string;
  /** Orders are numbered on their own, so an order can have the id of an unrelated server or certificate. */
  idsOverlap: boolean;
  /** How long a server is locked after a reinstall, backup or restore. */
  taskMs: number;
  /** Every ordered server gets these addresses, such as those of a test server on loopback. */
  serverAddresses?: string[];
  /** Where the account's SSH keys are. No source gives that, so the default is the provider's guess. */
  sshKeysPath: string;
  /** How long a domain transfer takes after its order. */
  transferMs: number;
  /** The largest page that a list gives. */
  pageSize: number;
  /** What `PATCH` does to the values that a set already has. */
  patch: "replace-all" | "replace-one" | "append";
  /** For this long after a write, reads of a zone may show it as it was before. */
  lagMs: number;
  /** `random`: half of those reads show any one of the earlier states, so reads can go backwards. `fixed`: all are that late. */
  lagForm: "random" | "fixed";
  /** How long it takes until DNS serves a write of the API. */
  publishMs: number;
  /** How long it takes until DNS serves a domain's new nameservers or DS, and the TTL of those, in seconds. */
  registryMs: number;
  registryTtl: number;
  /** Editing a nameserver profile also moves the domains that are on its old hosts. */
  profilesMoveDomains: boolean;
  /** Keys that the answers about domains, profiles and templates leave out, at any depth, such as `dnssec_keys`. */
  omittedKeys: string[];
  /** How TXT values are spelt in responses. */
  txtForm: "bare" | "quoted" | "split";
  /** TTLs are rounded up to a multiple of this. */
  ttlStep: number;
  /** Records whose value matches are refused. */
  refuseValues?: RegExp;
  /** Lists of records, nameservers, addresses and tags come reversed. */
  reverseLists: boolean;
  /** Domain and record names come as Unicode instead of punycode. */
  unicodeNames: boolean;
  /** A domain update answers 200 and changes nothing. */
  ignoreDomainUpdates: boolean;
  /** Availability checks above this many a second get a 429. */
  availabilityPerSecond: number;
  /** An account's requests above this many in any minute get a 429, with a `Retry-After` header if `retryAfter` is set. */
  requestsPerMinute: number;
  retryAfter: boolean;
  /** How long that minute lasts. Shorten it along with `pollInterval` for a quick test. */
  minuteMs: number;
  /** The lifetime of a certificate, and how much of it has passed when it is issued. */
  certificateDays: number;
  certificateAgeDays: number;
  /** The authority validates nothing. */
  holdValidation: boolean;
  /** Every validation file counts as served, and every validation email as approved. */
  approveValidation: boolean;
  /** The period that certificate products are sold by. */
  certificatePeriod: "year" | "month";
  /** When false, a certificate's `host_names` is empty. */
  listsHostNames: boolean;
  /** When false, a package has no `end_date`. */
  givesEndDate: boolean;
  /** This many days before a certificate expires, its reissue starts by itself, if its package lasts longer. */
  reissueBeforeDays?: number;
  /** What the name of a validation record follows from. Its value always differs by order. */
  validationName: "order" | "csr";
  /** The approver must be `admin@` or the like at the domain, also when the validation is not by email. */
  fixedApprovers: boolean;
  /** The lifetime of a free certificate that asks for no profile. */
  acmeDays: number;
  /** The share of good nonces that the ACME authority rejects, from 0 to 1. */
  acmeBadNonces: number;
  /** The ACME authority remembers a TXT answer for its TTL, in real seconds. */
  acmeCachesDns: boolean;
  /** The external account binding that a new ACME account needs. */
  acmeBinding?: { keyId: string; hmacKey: string };
  /** How long a challenge stays pending after its answer. A second answer meanwhile is a conflict. */
  acmeValidationMs: number;
  /** Requests for a nonce above this many a second, after a burst of ten, get a 503 with `Retry-After`. */
  acmeNoncesPerSecond: number;
  /** Requests to the authority above this many a second get a web page with 429, and no `Retry-After`. */
  acmeRequestsPerSecond: number;
  /** For this long, a new order, authorization or certificate is answered with 404. */
  acmeLagMs: number;
  /** A request that only looks for an account is refused without this. */
  acmeLookUpNeeds?: "contact" | "binding";
  /** The HTTP status for a key that has no account. */
  acmeUnknownAccountStatus: 400 | 404;
  /** What becomes of an account's contact. */
  acmeContact: "kept" | "required" | "dropped";
  /** When false, an account has no list of its orders. */
  acmeListsOrders: boolean;
  /** Seeds the jitter and the lag. */
  seed: number;
}

export const DEFAULT_BEHAVIOUR: Behaviour = {
  dialect: "plain",
  latencyMs: 0,
  jitterMs: 0,
  orderMs: 300,
  idsOverlap: false,
  taskMs: 100,
  sshKeysPath: "/vps/ssh-keys",
  transferMs: 1000,
  pageSize: 100,
  patch: "replace-all",
  lagMs: 0,
  lagForm: "random",
  publishMs: 0,
  registryMs: 0,
  registryTtl: 3600,
  profilesMoveDomains: false,
  omittedKeys: [],
  txtForm: "bare",
  ttlStep: 1,
  reverseLists: false,
  unicodeNames: false,
  ignoreDomainUpdates: false,
  availabilityPerSecond: 10,
  requestsPerMinute: Infinity,
  retryAfter: false,
  minuteMs: 60_000,
  certificateDays: 199,
  certificateAgeDays: 0,
  holdValidation: false,
  approveValidation: false,
  certificatePeriod: "year",
  listsHostNames: true,
  givesEndDate: true,
  validationName: "order",
  fixedApprovers: false,
  acmeDays: 90,
  acmeBadNonces: 0,
  acmeCachesDns: false,
  acmeValidationMs: 0,
  acmeNoncesPerSecond: Infinity,
  acmeRequestsPerSecond: Infinity,
  acmeLagMs: 0,
  acmeUnknownAccountStatus: 400,
  acmeContact: "kept",
  acmeListsOrders: true,
  seed: 1,
};
