// The reference gives no figure for the general rate limit, so this one is a sliding minute of any size.
import { SandboxAccount } from "./account";
import { Behaviour } from "./behaviour";
import { failure, Reply } from "./routing";

const accepted = new WeakMap<SandboxAccount, number[]>();

/** The 429 for a request that is one too many. Any other request is counted. */
export function overLimit(account: SandboxAccount, behaviour: Behaviour): Reply | undefined {
  const { requestsPerMinute, minuteMs, retryAfter } = behaviour;
  if (requestsPerMinute === Infinity) return undefined;
  const now = Date.now();
  const recent = (accepted.get(account) ?? []).filter((at) => at > now - minuteMs);
  accepted.set(account, recent);
  if (recent.length < requestsPerMinute) return void recent.push(now);
  const seconds = Math.ceil(((recent[0] ?? now) + minuteMs - now) / 1000);
  return failure(429, "Rate limit exceeded", retryAfter ? { "Retry-After": String(seconds) } : {});
}
