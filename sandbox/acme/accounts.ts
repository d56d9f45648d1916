import * as z from "zod";
import { Reply } from "../routing";
import { accountOf, AcmeCall, payloadOf } from "./call";
import { SandboxAcmeAccount } from "./objects";
import { holdLimit, reject } from "./problems";
import { checkBinding, thumbprintOf } from "./signatures";

const contact = z.array(z.string().startsWith("mailto:")).optional();

function shown({ base, world }: AcmeCall, account: SandboxAcmeAccount, httpStatus = 200): Reply {
  const { id, status, contact, jwk: key } = account;
  return new Reply(
    httpStatus,
    { status, contact, key, orders: world.behaviour.acmeListsOrders ? `${base}/orders/${id}` : undefined },
    { Location: `${base}/account/${id}` },
  );
}

export const checkActive = ({ status }: SandboxAcmeAccount): void =>
  void (status === "valid" || reject("unauthorized", `Account is not valid, has status "${status}"`, 403));

export function newAccount(call: AcmeCall): Reply {
  const { authority, jwk, world } = call;
  const asked = payloadOf(call, {
    contact,
    termsOfServiceAgreed: z.boolean().optional(),
    onlyReturnExisting: z.boolean().optional(),
    externalAccountBinding: z.unknown().optional(),
  });
  const { acmeLookUpNeeds, acmeUnknownAccountStatus, acmeContact } = world.behaviour;
  if (asked.onlyReturnExisting && acmeLookUpNeeds === "contact" && !asked.contact?.length)
    reject("invalidContact", "A contact is required");
  if (asked.onlyReturnExisting && acmeLookUpNeeds === "binding" && !asked.externalAccountBinding)
    reject("externalAccountRequired", "An external account binding is required", 403);
  const thumbprint = thumbprintOf(jwk);
  const existing = authority.accounts.find((account) => account.thumbprint === thumbprint);
  if (existing) checkActive(existing);
  if (existing) return shown(call, existing);
  if (asked.onlyReturnExisting)
    reject("accountDoesNotExist", "No account exists with the provided key", acmeUnknownAccountStatus);
  if (acmeContact === "required" && !asked.contact?.length) reject("invalidContact", "Accounts must have a contact");
  if (!asked.termsOfServiceAgreed) reject("malformed", "The terms of service must be agreed to");
  if (world.behaviour.acmeBinding) checkBinding(asked.externalAccountBinding, jwk, world.behaviour.acmeBinding);
  holdLimit(
    authority,
    "accounts",
    authority.accounts.map(({ createdAt }) => createdAt),
  );
  const account = {
    id: authority.nextId(),
    thumbprint,
    jwk,
    contact: acmeContact === "dropped" ? [] : (asked.contact ?? []),
    status: "valid" as const,
    createdAt: Date.now(),
  };
  authority.accounts.push(account);
  return shown(call, account, 201);
}

export function account(call: AcmeCall): Reply {
  const changes = call.payload && payloadOf(call, { contact, status: z.enum(["valid", "deactivated"]).optional() });
  const dropped = call.world.behaviour.acmeContact === "dropped" && { contact: [] };
  return shown(call, Object.assign(accountOf(call), changes, dropped));
}
