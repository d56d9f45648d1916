// An object that is missing from another account is not gone. So state notes the account that it was made under.
import { ignoring, MijnHostError } from "../../api/errors";
import { sharedRead } from "../resource/shared-read";
import { Account, Saved } from "../resource/state";
import { Operation } from "./operation";
import { Run } from "./run";

const customerRead = sharedRead(async (api) => {
  // The endpoint is barely attested, so an API without it, or a key without the right to it, is no error.
  const caller = await api.account.whoami().catch((error: unknown) => {
    const absent = (error as { status?: number }).status === 404;
    return absent ? undefined : ignoring("rejected", "not-found", "forbidden")(error);
  });
  return caller?.customerNumber;
});

const describe = ({ host, customer }: Account) =>
  `${customer ? `customer ${customer}` : "an unknown customer"} at ${host}`;

const RESTORE = "Restore mijnhost:apiKey and mijnhost:baseUrl";

export async function currentAccount(run: Run): Promise<Account> {
  return { host: run.api.host, keyDigest: run.keyDigest, customer: await run.shared(customerRead).since() };
}

/** The account to save, and whether it is proven to be the saved one. Throws when it is proven to be another. */
export async function confirmAccount(
  { resource, run }: Operation,
  saved?: Account,
): Promise<{ account?: Account; proven: boolean }> {
  if (resource.local) return { proven: true };
  if (saved?.host === run.api.host && saved.keyDigest === run.keyDigest) return { account: saved, proven: true };
  const current = await currentAccount(run);
  if (
    saved &&
    (saved.host !== current.host || (saved.customer ?? current.customer) !== (current.customer ?? saved.customer))
  )
    throw new MijnHostError(
      `This resource was made for ${describe(saved)}, but the provider now reaches ${describe(current)}. ${RESTORE}, or use a new stack for the other account.`,
    );
  return {
    account: { ...current, customer: current.customer ?? saved?.customer },
    proven: !saved || (saved.customer !== undefined && saved.customer === current.customer),
  };
}

/** For an object that was not found under a key that may be another account's. Only its domain can still vouch for the key. */
export async function refuseUnprovenAbsence({ api }: Operation, { declared: { domain } }: Saved): Promise<void> {
  if (typeof domain === "string" && (await api.domains.find(domain))) return;
  throw new MijnHostError(
    "This resource is not in the account, but it was made with another API key, and the API does not say whether both keys are for one account. " +
      `${RESTORE}. If it really is gone, remove it with \`pulumi state delete\`.`,
  );
}
