// An object that is missing from another account is not gone. So state notes the account that it was made under.
import { ignoring } from "../../api/errors";
import { MijnHostError } from "../../shared/errors";
import { describeAccount } from "../format/lines";
import { sharedRead } from "../resource/shared-read";
import { Operation } from "./operation";
import { Run } from "./run";
import { Account } from "./saved-state";

const customerRead = sharedRead(async (api) => {
  // The endpoint is barely attested, so an API without it, or a key without the right to it, is no error.
  const caller = await api.account.whoami().catch((error: unknown) => {
    const absent = (error as { status?: number }).status === 404;
    return absent ? undefined : ignoring("rejected", "not-found", "forbidden")(error);
  });
  return caller?.customerNumber;
});

const RESTORE = "Restore mijnhost:apiKey and mijnhost:baseUrl";

/** Without both numbers there is no telling. */
export const areOtherCustomers = (a: { customer?: string }, b: { customer?: string }): boolean =>
  a.customer !== undefined && b.customer !== undefined && a.customer !== b.customer;

export async function currentAccount(run: Run): Promise<Account> {
  return { host: run.api.host, keyDigest: run.keyDigest, customer: await run.shared(customerRead).get() };
}

/** The account to save, and whether it is proven to be the saved one. Throws when it is proven to be another. */
export async function confirmAccount(
  { resource, run }: Operation,
  saved?: Account,
): Promise<{ account?: Account; proven: boolean }> {
  if (resource.local) return { proven: true };
  if (saved?.host === run.api.host && saved.keyDigest === run.keyDigest) return { account: saved, proven: true };
  const current = await currentAccount(run);
  if (saved && (saved.host !== current.host || areOtherCustomers(saved, current)))
    throw new MijnHostError(
      `This resource was made for ${describeAccount(saved)}, but the provider now reaches ${describeAccount(current)}. ${RESTORE}, or use a new stack for the other account.`,
    );
  return {
    account: { ...current, customer: current.customer ?? saved?.customer },
    proven: !saved || (saved.customer !== undefined && saved.customer === current.customer),
  };
}

/** An object that is missing under a key which may be another account's is not proven gone. */
export async function requireSameAccount(operation: Operation): Promise<void> {
  if (await operation.resource.isSameAccount?.(operation.context())) return;
  throw new MijnHostError(
    "This resource is not in the account, but it was made with another API key, and the API does not say whether both keys are for one account. " +
      `${RESTORE}. If it really is gone, remove it with \`pulumi state delete\`.`,
  );
}
