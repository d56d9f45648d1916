// What the engine does not tell a dynamic provider travels in inputs that no diff looks at.
import { isObject } from "../shared/json";

export const NAME_INPUT = "__mijnhostName";
/** The types of the resource's parents, which tell it from another of the same name. */
export const PARENT_INPUT = "__mijnhostParent";
/** The inputs that the program gave as secrets. */
export const SECRETS_INPUT = "__mijnhostSecrets";
export const TIMEOUTS_INPUT = "__mijnhostTimeouts";
/** JSON with the `readAhead` input of the resources that follow. Check drops it, so it is never in state. */
export const FOLLOWING_INPUT = "__mijnhostFollowing";
export const STUB_INPUT = "__provider";

const UNIT_SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };

/** Reads one of `customTimeouts`. The engine has already refused what is no Go duration. */
export function timeoutSeconds(props: Record<string, unknown>, operation: string): number | undefined {
  const timeouts = props[TIMEOUTS_INPUT];
  const duration = isObject(timeouts) ? timeouts[operation] : undefined;
  if (typeof duration !== "string") return undefined;
  const parts = [...duration.matchAll(/([\d.]+)([a-zµ]+)/g)];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0), 0) || undefined;
}
