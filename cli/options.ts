import { parseHostName } from "../provider/dns/records/names";
import { MijnHostError } from "../provider/shared/errors";

/** Where `mijnhost sandbox` listens. */
export const DEFAULT_PORT = 8484;
export const DEFAULT_DNS_PORT = 8453;

export function choice<T extends string>(option: string, given: string, allowed: readonly T[]): T {
  const chosen = allowed.find((each) => each === given.trim().toLowerCase());
  if (!chosen) throw new MijnHostError(`--${option} is "${given}". Choose from: ${allowed.join(", ")}.`);
  return chosen;
}

export function numberUpTo(option: string, given: string, max: number): number {
  const number = /^\s*\d+(\.\d+)?\s*$/.test(given) ? Number(given) : Infinity;
  if (number > max) throw new MijnHostError(`--${option} is "${given}". Give a number from 0 to ${max}.`);
  return number;
}

/** Names come as `--domain a --domain b`, `--domain a b` or `--domain a,b`. Undefined when there is no such option. */
export function domainNames(options: string[] | undefined, positionals: string[]): string[] | undefined {
  if (!options && positionals[0] !== undefined)
    throw new MijnHostError(`"${positionals[0]}" is not an option. For a domain, put --domain before it.`);
  if (!options) return undefined;
  const names = [...options, ...positionals].flatMap((text) => text.split(",")).filter((name) => name.trim() !== "");
  if (names.length === 0) throw new MijnHostError("--domain is empty. Give a name such as example.com.");
  return [...new Set(names.map(parseHostName))];
}

/** A path as one word of a shell command. */
export function shellPath(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Lists come as `a b` or as `a,b`. */
export const items = (texts: string[]): string[] => texts.flatMap((text) => text.split(/[,\s]+/)).filter(Boolean);
