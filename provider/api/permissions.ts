import { MijnHostError } from "../shared/errors";
import { isObject } from "../shared/json";

/** The keys of a user's permissions, as far as they are known. */
export const PERMISSIONS = [
  "domains",
  "domains-profiles",
  "domains-nameservers",
  "domains-dns-templates",
  "hosting",
  "public-cloud",
  "vps",
  "dedicated-servers",
  "microsoft-365",
  "certificates",
  "account",
  "account-profile",
  "account-paymethods",
  "account-invoices",
  "account-api",
  "account-users",
  "account-tickets",
  "account-affiliate",
  "reseller-settings",
  "reseller-whitelabel-management",
  "reseller-email-templates",
  "order",
] as const;

export type Permission = (typeof PERMISSIONS)[number];
export type Permissions = { [key in Permission]?: boolean };

/** @internal `heldKeys` reads the user's present keys, which may include one that is newer than our list. */
export async function refuseUnknownPermissions(
  permissions: Permissions | undefined,
  heldKeys: () => Promise<string[]>,
): Promise<void> {
  if (permissions === undefined) return;
  const isFlag = (value: unknown) => value === undefined || typeof value === "boolean";
  if (!isObject(permissions) || !Object.values(permissions).every(isFlag))
    throw new MijnHostError(
      "Nothing was sent: permissions must be an object of true and false, such as { vps: true }.",
    );
  const strange = Object.keys(permissions).filter((key) => !PERMISSIONS.includes(key as Permission));
  const held = strange.length > 0 ? await heldKeys() : [];
  const unknown = strange.filter((key) => !held.includes(key));
  if (unknown.length > 0)
    throw new MijnHostError(
      `Nothing was sent: there is no permission ${unknown.map((key) => JSON.stringify(key)).join(", ")}. Choose from: ${PERMISSIONS.join(", ")}.`,
    );
}
