// Where requests for free certificates go.
import { GivenSettings, invalid, isRehearsal, LOOPBACK, textOf } from "../shared/settings";

export const LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory";

export function isSafeUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
}

export function resolveAcmeDirectory(given: GivenSettings): string {
  const text = textOf(given, "acmeDirectory") ?? (isRehearsal(given) ? undefined : LETS_ENCRYPT);
  if (text === undefined)
    throw invalid(
      "acmeDirectory",
      "is not set, and has no default while mijnhost:baseUrl is on loopback. Set it to the directory that the sandbox prints.",
    );
  if (!isSafeUrl(text)) throw invalid("acmeDirectory", "must be an https URL. Plain http is for loopback only.");
  const { origin, pathname, search } = new URL(text);
  // A respelling must not read as a move to another authority.
  return origin + pathname.replace(/\/directory\/$/, "/directory") + search;
}
