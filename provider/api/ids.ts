import { MijnHostError } from "../shared/errors";

/** Ids are strings in our interface and integers in request bodies. */
export function numericId(id: string): number {
  if (!/^\d{1,15}$/.test(String(id).trim()))
    throw new MijnHostError(`"${id}" is not an id. Give the digits that the API lists.`);
  return Number(id);
}

export const optionalId = (id: string | undefined): number | undefined =>
  id === undefined ? undefined : numericId(id);

/** The ids of a role map, as the API wants them. */
export const roleIds = (roles: object | undefined): Record<string, number | undefined> | undefined =>
  roles && Object.fromEntries(Object.entries(roles).map(([role, id]) => [role, optionalId(id as string | undefined)]));
