import * as z from "zod";
import { World } from "../world";
import { SandboxAcmeAccount, SandboxAuthority } from "./objects";
import { reject } from "./problems";
import { Jwk } from "./signatures";

/** A signed request whose signature is right. */
export interface AcmeCall {
  world: World;
  authority: SandboxAuthority;
  /** What all the authority's URLs start with. */
  base: string;
  /** The last part of the path, in routes that name an object. */
  id: number;
  jwk: Jwk;
  /** Absent when the message carries its key, as a new account's does. */
  account?: SandboxAcmeAccount;
  payload: unknown;
}

export type Place = Pick<AcmeCall, "world" | "authority" | "base">;

export const accountOf = ({ account }: AcmeCall): SandboxAcmeAccount =>
  account ?? reject("malformed", "The request must name its account");

export function payloadOf<T extends z.ZodRawShape>({ payload }: AcmeCall, shape: T): z.output<z.ZodObject<T>> {
  return z.object(shape).safeParse(payload).data ?? reject("malformed", "The payload is not valid");
}

/** The object of the path, which must be the caller's. */
export function ownObject<T extends { id: number; accountId: number }>(call: AcmeCall, objects: T[]): T {
  const found = objects.find(({ id }) => id === call.id) ?? reject("malformed", "No such object", 404);
  return found.accountId === accountOf(call).id ? found : reject("unauthorized", "It is another account's", 403);
}
