import { MijnHostError, READ_ONLY_REMEDY, RequestError } from "../shared/errors";

const STALE_KEY =
  "Refresh and destroy use the key saved in state: after a rotation, run `pulumi up` first or add --run-program.";

const REMEDIES = {
  "invalid-key": `Set mijnhost:apiKey or MIJNHOST_API_KEY to a key from the control panel. ${STALE_KEY}`,
  "expired-key": `Make a new key in the control panel. ${STALE_KEY}`,
  "not-whitelisted":
    "Add this machine's address to the key's whitelist, or set mijnhost:proxyUrl to a proxy that is on it.",
  forbidden: "Use a key that has permission for this operation.",
  "credit-limit": "Nothing was ordered. Pay open invoices or ask mijn.host for credit, then run again.",
  "duplicate-hostname": "Choose another hostname, or take the existing server over with adoptId.",
  "dns-elsewhere": "Point the domain at mijn.host's nameservers, or manage its records where they are hosted.",
  "rate-limit":
    "Run again later. If it recurs, set mijnhost:requestsPerMinute below the limit, or raise customTimeouts.",
  "read-only": READ_ONLY_REMEDY,
  unreachable: "Check the network, mijnhost:baseUrl and the proxy settings.",
  server: "The fault is on the API's side; run again later.",
  malformed: "Check mijnhost:baseUrl and any proxy, or run again later.",
  "too-large": "Narrow a list with a search. For any other answer, check mijnhost:baseUrl and any proxy.",
  incomplete: "Run again. If it recurs, see what `mijnhost doctor` says of the paging.",
  "no-answer": "Check the network and run again.",
};

export type ApiErrorKind = keyof typeof REMEDIES | "not-found" | "page-out-of-range" | "rejected";

const remedyFor = (kind: ApiErrorKind) => (REMEDIES as Partial<Record<ApiErrorKind, string>>)[kind];

const KNOWN_MESSAGES: [RegExp, ApiErrorKind][] = [
  [/no valid api key/i, "invalid-key"],
  [/api key has expired/i, "expired-key"],
  [/api key whitelist/i, "not-whitelisted"],
  [/credit limit exceeded|ordering on credit not allowed/i, "credit-limit"],
  [/duplicate hostname/i, "duplicate-hostname"],
  [/page out of range/i, "page-out-of-range"],
  [/dns records not managed/i, "dns-elsewhere"],
  [/^(certificate|record|profile|commission) not found|no access to this (vps|resource)/i, "not-found"],
];

/** A request to mijn.host that did not succeed. It holds no header or body, so it is safe to print. */
export class ApiError extends RequestError {
  override name = "ApiError";

  constructor(
    readonly kind: ApiErrorKind,
    request: string,
    readonly description: string,
    readonly status?: number,
    readonly retryAfterMs?: number,
  ) {
    const cause = `${request} failed: ${description.replace(/\.$/, "")}${status ? ` (${status})` : ""}.`;
    super([cause, remedyFor(kind)].filter(Boolean).join(" "));
  }

  get remedy(): string | undefined {
    return remedyFor(this.kind);
  }

  override get unclear(): boolean {
    return ["server", "malformed", "no-answer", "too-large"].includes(this.kind);
  }

  override get transient(): boolean {
    return ["server", "malformed", "no-answer", "incomplete", "rate-limit", "unreachable"].includes(this.kind);
  }
}

/** Classifies an error that the API reported in its own envelope. `status` is absent when it gave no code. */
export function errorKind(status: number | undefined, description: string): ApiErrorKind {
  if (status === 429) return "rate-limit";
  if (status !== undefined && (status >= 500 || status === 408)) return "server";
  const known = KNOWN_MESSAGES.find(([pattern]) => pattern.test(description))?.[1];
  // A 401 or 403 never proves that something is gone, whatever its text.
  if (status === 401) return known === "expired-key" || known === "not-whitelisted" ? known : "invalid-key";
  if (status === 403) return "forbidden";
  return known ?? (status === undefined ? "server" : "rejected");
}

export function isApiError(error: unknown, ...kinds: ApiErrorKind[]): error is ApiError {
  return error instanceof ApiError && (kinds.length === 0 || kinds.includes(error.kind));
}

/** For `.catch`: turns errors of these kinds into `undefined`. */
export function ignoring(...kinds: ApiErrorKind[]): (error: unknown) => undefined {
  return (error) => {
    if (isApiError(error, ...kinds)) return undefined;
    throw error;
  };
}

/** A response that lacks something we need. Only key names are reported, never values. */
export class UnrecognisedResponse extends MijnHostError {
  override name = "UnrecognisedResponse";

  constructor(
    readonly what: string,
    keys: string[],
    /** Its name in the table of readings, if it has one. */
    readonly fact?: string,
  ) {
    const remedy = fact
      ? `Run \`mijnhost doctor\`, which proposes an entry for "${fact}" in mijnhost:responseMap.`
      : "Run `mijnhost doctor` and report its output.";
    super(`Cannot find ${what} in the API's answer; its keys are: ${keys.join(", ") || "(none)"}. ${remedy}`);
  }
}

export const disagreement = (what: string, fact: string, [first, second]: string[]): string =>
  `The keys ${first} and ${second} of the API's answer disagree on ${what}, so neither is used. ` +
  `Name the right one in mijnhost:responseMap, as in ${JSON.stringify({ [fact]: first })}.`;

/** A response in which two keys give different values for something we need. */
export class ConflictingResponse extends UnrecognisedResponse {
  constructor(what: string, fact: string, paths: string[]) {
    super(what, paths, fact);
    this.message = disagreement(what, fact, paths);
  }
}

/** Undefined when the answer is not recognised. */
export function unlessUnrecognised<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch((error: unknown) => {
    if (error instanceof UnrecognisedResponse) return undefined;
    throw error;
  });
}
