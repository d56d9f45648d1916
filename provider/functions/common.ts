import * as z from "zod";
import { parseHostName } from "../dns/records/names";
import { field } from "../framework/resource/field";
import { parsed, text } from "../framework/resource/input-types";
import { MijnHostError } from "../shared/errors";

export const domainArg = z.object({ domain: field(parsed(parseHostName), "The domain, such as `example.com`.") });
export const searchArg = z.object({ search: field(text.optional(), "Text to narrow the list by.") });
export const undescribed = z.object({
  raw: field(z.unknown(), "The API's answer as it is; its form is not documented."),
});

export const listOf = <K extends string, T extends z.ZodType>(key: K, item: T) =>
  z.object({ [key]: field(z.array(item), "The complete list, from all pages.") } as Record<K, z.ZodArray<T>>);

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new MijnHostError(`This account has no ${what}. Check its spelling and the API key.`);
  return value;
}

/** For look-ups that take either an id or a name. */
export async function idOrLookUp(
  what: string,
  id: string | undefined,
  name: string | undefined,
  list: () => Promise<[id: string, name: string][]>,
): Promise<string> {
  if ((id === undefined) === (name === undefined))
    throw new MijnHostError(`Give exactly one of the arguments to find a ${what} by.`);
  if (id !== undefined) return id;
  const [match, other] = (await list()).filter(([, each]) => each.toLowerCase() === name?.toLowerCase());
  if (other) throw new MijnHostError(`More than one ${what} is named "${name}". Give its id.`);
  return found(match, `${what} "${name}"`)[0];
}
