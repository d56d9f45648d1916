import * as z from "zod";
import { RequestError } from "../shared/errors";
import { timeText } from "../shared/time-text";

const LONGEST_DETAIL = 500;
/** The longest of Let's Encrypt's limits. A mistaken header must not stop renewals for good. */
const LONGEST_LIMIT_MS = 7 * 86_400_000;

/** `type` is the last part of its URN, such as `rateLimited`. */
export const Problem = z.object({
  type: z
    .string()
    .default("")
    .transform((urn) => urn.slice(urn.lastIndexOf(":") + 1)),
  detail: z.string().default(""),
});
export type Problem = z.output<typeof Problem>;

export const describeProblem = ({ detail }: Problem): string =>
  detail.slice(0, LONGEST_DETAIL).replace(/\.$/, "") || "No reason given";

export class AcmeError extends RequestError {
  override name = "AcmeError";

  /** `problem` is why the authority refused, such as `rateLimited`. Without one, it did not refuse, but failed. */
  constructor(
    message: string,
    readonly problem?: string,
    readonly retryAt?: number,
  ) {
    super(message);
  }

  override get unclear(): boolean {
    return this.problem === undefined;
  }

  override get transient(): boolean {
    return this.problem === undefined;
  }
}

export const isAcmeRefusal = (error: unknown, ...problems: string[]): error is AcmeError =>
  error instanceof AcmeError &&
  error.problem !== undefined &&
  (problems.length === 0 || problems.includes(error.problem));

/** For `.catch`: turns these refusals into `undefined`. With none named, it does so for all but a rate limit. */
export const ignoringRefusal =
  (...problems: string[]) =>
  (error: unknown): undefined => {
    if (isAcmeRefusal(error, ...problems) && error.problem !== "rateLimited") return undefined;
    throw error;
  };

/** For `.catch`: gives the error of an authority that is down, and throws any other. */
export function outage(error: unknown): AcmeError {
  if (error instanceof AcmeError && error.transient) return error;
  throw error;
}

export interface Refusal {
  status: number;
  problem: Problem;
  retryAfterMs?: number;
}

/** The error for an answer that asking again at once would not change. */
export function errorFor(host: string, { status, problem, retryAfterMs }: Refusal): AcmeError {
  const { type, detail } = problem;
  const told = `${describeProblem(problem)} (${status})`;
  const isLimited = status === 429 || (type === "rateLimited" && status < 500);
  if (isLimited && retryAfterMs) {
    const retryAt = Date.now() + Math.min(retryAfterMs, LONGEST_LIMIT_MS);
    const message = `A rate limit of ${host} is reached: ${told}. Run again after ${timeText(retryAt)}.`;
    return new AcmeError(message, "rateLimited", retryAt);
  }
  if (isLimited) return new AcmeError(`A rate limit of ${host} is reached: ${told}. Run again later.`, "rateLimited");
  if (type === "accountDoesNotExist" || (type === "unauthorized" && /account.*(deactivated|revoked)/i.test(detail)))
    return new AcmeError(
      `${host} has no active account for accountKeyPem. If that is the privateKeyPem of an AcmeAccount, run \`pulumi up --refresh\`. If it is a key of your own, set mijnhost:acmeDirectory to where it is registered.`,
      "accountDoesNotExist",
    );
  if (status === 404 || status === 410)
    return new AcmeError(`${host} has no such object: ${told}. Check mijnhost:acmeDirectory.`, "notFound");
  const isRefused = type ? status < 500 && type !== "badNonce" : status === 400 || status === 403;
  return isRefused
    ? new AcmeError(`The authority ${host} refused: ${told}.`, type || "unknown")
    : new AcmeError(`The authority ${host} failed: ${told}. Run again later.`);
}
