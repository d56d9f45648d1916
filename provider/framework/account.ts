import { MijnHostClient } from "../api/client";
import { ignoring, MijnHostError } from "../api/errors";
import { perAccount, SharedRead } from "../api/sharing";

export interface Account {
  host: string;
  customer?: string;
}

const accountRead = perAccount(
  (api) =>
    new SharedRead(async (): Promise<Account> => {
      // The endpoint is barely attested, so an API without it, or a key without the right to it, is no error.
      const caller = await api.account.whoami().catch((error: unknown) => {
        const absent = (error as { status?: number }).status === 404;
        return absent ? undefined : ignoring("rejected", "not-found", "forbidden")(error);
      });
      return { host: api.host, customer: caller?.customerNumber };
    }),
);

export const currentAccount = (api: MijnHostClient): Promise<Account> => accountRead(api).since();

const describe = ({ host, customer }: Account) =>
  `${customer ? `customer ${customer}` : "an unknown customer"} at ${host}`;

export function wrongAccount(saved: Account, current: Account): MijnHostError {
  return new MijnHostError(
    `This resource was made for ${describe(saved)}, but the provider now reaches ${describe(current)}. ` +
      "Restore mijnhost:apiKey and mijnhost:baseUrl, or use a new stack for the other account.",
  );
}

/** The account to save with a resource. Throws when the resource was made under another. */
export async function confirmAccount(api: MijnHostClient, saved: Account | undefined): Promise<Account> {
  const current = await currentAccount(api);
  if (!saved) return current;
  if (saved.host !== current.host || (saved.customer && current.customer && saved.customer !== current.customer))
    throw wrongAccount(saved, current);
  return { ...current, customer: current.customer ?? saved.customer };
}
