// A domain that has moved to other nameservers. The API then neither shows nor changes its zone.
import { MijnHostClient } from "../../api/client";
import { ignoring, isApiError } from "../../api/errors";
import { Context } from "../../framework/context";
import { announce, warning } from "../../framework/plan";

export const ELSEWHERE = Symbol("elsewhere");

export interface HostedElsewhere {
  /** The last refresh found the domain on other nameservers. */
  elsewhere: boolean;
}

function hostingChecks(api: MijnHostClient): (domain: string) => Promise<boolean> {
  const answers = new Map<string, Promise<boolean>>();
  const ask = async (domain: string) =>
    (await api.domains.get(domain).catch(ignoring("forbidden")))?.managedDns === true;
  return (domain) => {
    const answer = answers.get(domain) ?? ask(domain);
    answers.set(domain, answer);
    return answer;
  };
}

/** The API sometimes denies that it hosts a zone which it does host, so the domain's details must not contradict it. */
export async function unlessElsewhere<T>(
  context: Context,
  domain: string,
  work: Promise<T>,
): Promise<T | typeof ELSEWHERE> {
  try {
    return await work;
  } catch (error) {
    if (!isApiError(error, "dns-elsewhere") || (await context.shared(hostingChecks)(domain))) throw error;
    return ELSEWHERE;
  }
}

/** A refresh that keeps the state of such a domain, and notes the move as drift. */
export async function readUnlessElsewhere<S extends { declared: { domain?: string }; owned: Partial<HostedElsewhere> }>(
  context: Context,
  state: S,
  read: (context: Context, state: S) => Promise<boolean>,
): Promise<boolean> {
  const domain = state.declared.domain as string;
  const found = await unlessElsewhere(context, domain, read(context, state));
  state.owned.elsewhere = found === ELSEWHERE || undefined;
  if (found !== ELSEWHERE) return found;
  announce(context, [
    warning(
      `${domain} now uses other nameservers, so its records at mijn.host are not served. The state is kept. Point the domain back at mijn.host's nameservers, or remove this resource from the program.`,
    ),
  ]);
  return true;
}
