// The requests that an account's key signs. Those that change something take the `Sender`, which no plan has.
import * as acme from "acme-client";
import * as z from "zod";
import { SharedRead } from "../framework/resource/shared-read";
import { Sender } from "../framework/resource/steps";
import { afterNow, Freshness } from "../shared/freshness";
import { memoized } from "../shared/memoized";
import { AcmeError, isAcmeRefusal, Problem, Transport } from "./transport";

const MOST_ORDERS_SEARCHED = 20;

const Account = z.object({ url: z.string(), status: z.string(), orders: z.string().optional() });
const Order = z.object({
  url: z.string(),
  status: z.string(),
  authorizations: z.array(z.string()),
  finalize: z.string(),
  certificate: z.string().optional(),
  error: Problem.optional(),
});
const Challenge = z.object({
  type: z.string(),
  url: z.string(),
  status: z.string(),
  token: z.string().optional(),
  error: Problem.optional(),
});
const Authorization = z.object({
  url: z.string(),
  status: z.string(),
  identifier: z.object({ value: z.string().toLowerCase() }),
  wildcard: z.boolean().optional(),
  challenges: z.array(Challenge),
});

export type Order = z.output<typeof Order>;

export interface Authorization extends Pick<z.output<typeof Authorization>, "url" | "status"> {
  /** Without the `*.` of a wildcard, and with it. */
  host: string;
  name: string;
  /** Its dns-01 challenge, with the TXT value that answers it. */
  challenge?: z.output<typeof Challenge> & { value: string };
}

export interface Registration {
  email?: string;
  binding?: { keyId: string; hmacKey: string };
}

/** For `.catch`: an authority forgets orders and authorizations some time after they expire. */
function unlessForgotten(error: unknown): undefined {
  if (isAcmeRefusal(error, "notFound")) return undefined;
  throw error;
}

export class AcmeAccount {
  /** Undefined when the authority has no account for the key. It creates none. */
  readonly details = new SharedRead(() => this.lookUp());
  readonly order = memoized(
    (url) => new SharedRead(() => this.signed(Order, (client) => this.fetch(client, url)).catch(unlessForgotten)),
  );
  readonly authorization = memoized((url) => new SharedRead(() => this.readAuthorization(url).catch(unlessForgotten)));
  /** The TXT values of the account's recent orders, as far as the authority lists those. Let's Encrypt does not. */
  readonly recentValues = new SharedRead(() => this.readRecentValues());
  private client: acme.Client;

  constructor(
    private readonly transport: Transport,
    private readonly directoryUrl: string,
    private readonly keyPem: string,
  ) {
    this.client = this.newClient();
  }

  /** For a key that has an account already, it sets the contact. */
  async register(_: Sender, { email, binding }: Registration): Promise<string> {
    const client = this.newClient(binding && { kid: binding.keyId, hmacKey: binding.hmacKey });
    const contact = email === undefined ? [] : [`mailto:${email}`];
    const known = await this.details.get();
    await this.transport.call(z.unknown(), () =>
      known ? this.client.updateAccount({ contact }) : client.createAccount({ termsOfServiceAgreed: true, contact }),
    );
    return (await this.existing(afterNow())).url;
  }

  placeOrder(_: Sender, names: readonly string[], options: { profile?: string; replaces?: string }): Promise<Order> {
    const identifiers = names.map((value) => ({ type: "dns", value }));
    return this.signed(Order, (client) => client.createOrder({ identifiers, ...options }));
  }

  /** Asks the authority to look, unless it is at it already. */
  async answer(_: Sender, url: string): Promise<void> {
    const { challenge } = (await this.authorization(url).get(afterNow())) ?? {};
    if (challenge?.status !== "pending") return;
    await this.signed(z.unknown(), (client) => client.completeChallenge(challenge as never));
  }

  async finalize(_: Sender, order: Order, csrPem: string): Promise<void> {
    await this.signed(z.unknown(), (client) => client.finalizeOrder(order as acme.Order, csrPem));
  }

  async revoke(_: Sender, certificatePem: string): Promise<void> {
    await this.signed(z.unknown(), (client) => client.revokeCertificate(certificatePem));
  }

  chainOf(order: Order): Promise<string> {
    return this.signed(z.string().includes("BEGIN CERTIFICATE"), (client) =>
      client.getCertificate(order as acme.Order),
    );
  }

  private newClient(externalAccountBinding?: acme.ClientExternalAccountBindingOptions): acme.Client {
    return new acme.Client({ directoryUrl: this.directoryUrl, accountKey: this.keyPem, externalAccountBinding });
  }

  /** The library's call for an order reads any object. */
  private fetch(client: acme.Client, url: string): Promise<unknown> {
    return client.getOrder({ url } as acme.Order);
  }

  private async lookUp(): Promise<z.output<typeof Account> | undefined> {
    const client = this.newClient();
    const found = await this.transport
      .call(Account, async () => ({
        ...(await client.createAccount({ onlyReturnExisting: true })),
        url: client.getAccountUrl(),
      }))
      .catch((error: unknown) => {
        if (isAcmeRefusal(error, "accountDoesNotExist")) return undefined;
        if (isAcmeRefusal(error, "unauthorized") && /deactivated|revoked/i.test(error.message))
          return { url: "", status: "deactivated" };
        throw error;
      });
    this.client = client;
    return found;
  }

  /** The account may have been made since it was last looked for. */
  private async existing(freshness: Freshness = "any") {
    const found = (await this.details.get(freshness)) ?? (await this.details.get(afterNow()));
    if (found?.status === "valid") return found;
    throw new AcmeError(
      `${new URL(this.directoryUrl).host} has no active account for accountKeyPem. Give the privateKeyPem of an AcmeAccount. If it is that already, run \`pulumi up --refresh\`.`,
      "accountDoesNotExist",
    );
  }

  private async signed<T extends z.ZodType>(schema: T, work: (client: acme.Client) => Promise<unknown>) {
    await this.existing();
    return this.transport.call(schema, () => work(this.client));
  }

  private async readAuthorization(url: string): Promise<Authorization> {
    const { status, identifier, wildcard, challenges } = await this.signed(Authorization, (client) =>
      this.fetch(client, url),
    );
    const byDns = challenges.find(({ type, token }) => type === "dns-01" && token);
    const challenge = byDns && { ...byDns, value: await this.client.getChallengeKeyAuthorization(byDns as never) };
    return { url, status, host: identifier.value, name: `${wildcard ? "*." : ""}${identifier.value}`, challenge };
  }

  private async readRecentValues(): Promise<string[]> {
    const { orders: listUrl } = await this.existing();
    const List = z.object({ orders: z.array(z.string()).default([]) });
    const list = listUrl
      ? await this.signed(List, (client) => this.fetch(client, listUrl)).catch(unlessForgotten)
      : undefined;
    const values: string[] = [];
    for (const orderUrl of list?.orders.slice(-MOST_ORDERS_SEARCHED) ?? [])
      for (const url of (await this.order(orderUrl).get())?.authorizations ?? [])
        values.push((await this.authorization(url).get())?.challenge?.value ?? "");
    return values;
  }
}
