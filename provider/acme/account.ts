// The requests that an account's key signs. Those that change something take the `Sender`, which no plan has.
import * as z from "zod";
import { SharedRead } from "../framework/resource/shared-read";
import { Sender } from "../framework/resource/steps";
import { messageOf } from "../shared/errors";
import { afterNow } from "../shared/freshness";
import { memoized } from "../shared/memoized";
import { Answer } from "./connection";
import { AcmeError, ignoringRefusal, isAcmeRefusal, Problem } from "./errors";
import { Binding, SigningKey } from "./signing";
import { Transport } from "./transport";

const MOST_ORDERS_SEARCHED = 20;
const MOST_OTHER_CHAINS = 5;
/** A replica that lags denies an object that was just made. These are the pauses before it is asked again. */
const LAG_PAUSES_MS = [1000, 2000, 4000, 8000];
const NEW_FOR_MS = 600_000;

const Account = z.object({
  status: z.string(),
  contact: z.array(z.string()).nullish(),
  orders: z.string().optional(),
});
const OrderList = z.object({ orders: z.array(z.string()).default([]) });
const Order = z.object({
  status: z.string(),
  authorizations: z.array(z.string()),
  finalize: z.string(),
  certificate: z.string().optional(),
  error: Problem.nullish(),
});
const Challenge = z.object({
  type: z.string(),
  url: z.string(),
  status: z.string(),
  token: z.string().optional(),
  error: Problem.nullish(),
});
const Authorization = z.object({
  status: z.string(),
  identifier: z.object({ value: z.string().toLowerCase() }),
  wildcard: z.boolean().optional(),
  challenges: z.array(Challenge),
});
const Chain = z.string().includes("BEGIN CERTIFICATE");

export type Order = z.output<typeof Order> & { url: string };

export interface Authorization {
  url: string;
  status: string;
  /** Without the `*.` of a wildcard, and with it. */
  host: string;
  name: string;
  /** Its dns-01 challenge, with the TXT value that answers it. */
  challenge?: z.output<typeof Challenge> & { value: string };
}

export interface Registration {
  email?: string;
  binding?: Binding;
}

/** Authorities deny an object that has expired, or whose account has ended, in many ways. Each means that it is gone. */
const unlessGone = ignoringRefusal();

export class AcmeAccount {
  /** Undefined when the authority has no active account for the key. It creates none. */
  readonly details = new SharedRead(() => this.readDetails());
  readonly order = memoized((url) => new SharedRead(() => this.readOrder(url).catch(unlessGone)));
  readonly authorization = memoized((url) => new SharedRead(() => this.readAuthorization(url).catch(unlessGone)));
  readonly chain = memoized((url) => new SharedRead(() => this.readChain(url)));
  /** Those of the account's recent orders, as far as the authority lists them. Let's Encrypt does not. */
  readonly recentAuthorizations = new SharedRead(() => this.readRecentAuthorizations());
  private readonly lookedUp = new SharedRead(() => this.lookUp());
  private readonly key: SigningKey;
  /** By URL: when this run heard that the object was made. */
  private readonly madeAt = new Map<string, number>();
  private knownUrl?: string;

  constructor(
    private readonly transport: Transport,
    keyPem: string,
  ) {
    this.key = new SigningKey(keyPem);
  }

  knownAt(url: string | undefined): this {
    this.knownUrl ??= url;
    return this;
  }

  async url(): Promise<string> {
    return (this.knownUrl ??= await this.lookedUp.get());
  }

  /** For a key that has an account already, the authority gives that. Some do so only with the contact and the binding. */
  async register(sender: Sender, { email, binding }: Registration): Promise<void> {
    const { newAccount: url } = await this.transport.directory.get();
    const externalAccountBinding = binding && this.key.bind(url, binding);
    const contact = email === undefined ? undefined : [`mailto:${email}`];
    const payload = { termsOfServiceAgreed: true, contact, externalAccountBinding };
    const answer = await this.transport.post({ url, key: this.key, payload });
    this.noteMade((this.knownUrl = this.locationOf(answer)));
    const existing = answer.status === 200 ? (this.transport.parse(Account, answer.data).contact ?? []) : undefined;
    if (existing && String(existing) !== String(contact ?? [])) await this.setEmail(sender, email);
  }

  async setEmail(_: Sender, email: string | undefined): Promise<void> {
    await this.post(await this.url(), { contact: email === undefined ? [] : [`mailto:${email}`] });
  }

  async placeOrder(_: Sender, names: readonly string[], options: { profile?: string; replaces?: string }) {
    const { newOrder } = await this.transport.directory.get();
    const identifiers = names.map((value) => ({ type: "dns", value }));
    const answer = await this.post(newOrder, { identifiers, ...options });
    const order = this.noteOrder(this.locationOf(answer), answer);
    // An authority may give again what this run has read for an earlier order.
    for (const url of order.authorizations) this.authorization(url).forget();
    return order;
  }

  /** Asks the authority to look. One that is looking, or has looked, refuses that: Let's Encrypt as a `conflict`. */
  async answer(_: Sender, { url }: Authorization, challengeUrl: string): Promise<void> {
    this.noteMade(challengeUrl);
    await this.post(challengeUrl, {})
      .catch(ignoringRefusal("conflict"))
      .catch(async (error: unknown) => {
        const now = isAcmeRefusal(error, "malformed") ? await this.authorization(url).get(afterNow()) : undefined;
        if (!now || (now.status === "pending" && now.challenge?.status === "pending")) throw error;
      });
  }

  /** If the order is not ready, someone has finalized it, and the next read shows for which key. */
  async finalize(_: Sender, order: Order, csrDer: Buffer): Promise<void> {
    const payload = { csr: csrDer.toString("base64url") };
    this.noteMade(order.finalize);
    const answer = await this.post(order.finalize, payload).catch(ignoringRefusal("orderNotReady"));
    if (answer) this.noteOrder(order.url, answer);
  }

  async revoke(_: Sender, payload: object): Promise<void> {
    await this.post((await this.transport.directory.get()).revokeCert, payload);
  }

  private locationOf({ headers }: Answer): string {
    return this.transport.parse(z.string(), headers.location);
  }

  private noteMade(...urls: string[]): void {
    for (const url of urls) this.madeAt.set(url, Date.now());
  }

  private noteOrder(url: string, { data }: Answer): Order {
    const order = { ...this.transport.parse(Order, data), url };
    this.noteMade(url, ...order.authorizations, order.certificate ?? url);
    this.order(url).set(order);
    return order;
  }

  /** An object that is denied is asked for again. If it was just made, its absence is a fault of the authority. */
  private async post(url: string, payload?: object): Promise<Answer> {
    const { transport, key } = this;
    const { pace } = transport.services;
    const accountUrl = await this.url();
    const isNew = (made: string) => Date.now() - (this.madeAt.get(made) ?? -Infinity) < NEW_FOR_MS;
    for (let tries = 0; ; tries++) {
      try {
        return await transport.post({ url, key, accountUrl, payload });
      } catch (error) {
        const isMissing = isAcmeRefusal(error, "notFound", "unknown");
        const lags = isMissing ? isNew(url) : isAcmeRefusal(error, "accountDoesNotExist") && isNew(accountUrl);
        const pause = lags || (isMissing && tries === 0) ? LAG_PAUSES_MS[tries] : undefined;
        if (pause !== undefined) await pace.sleep(pace.scaled(pause));
        else if (lags && isMissing)
          throw new AcmeError(
            `The authority ${transport.host} does not show what it has just made. ${messageOf(error)}`,
          );
        else throw error;
      }
    }
  }

  private async read<T extends z.ZodType>(schema: T, url: string): Promise<z.output<T>> {
    return this.transport.parse(schema, (await this.post(url)).data);
  }

  private async lookUp(): Promise<string> {
    const { newAccount: url } = await this.transport.directory.get();
    const answer = await this.transport
      .post({ url, key: this.key, payload: { onlyReturnExisting: true } })
      .catch((error: unknown) => {
        if (!isAcmeRefusal(error) || error.problem === "accountDoesNotExist" || error.problem === "rateLimited")
          throw error;
        throw new AcmeError(
          `The account for accountKeyPem cannot be found by its key alone. Give the privateKeyPem of an AcmeAccount of this program. ${error.message}`,
          error.problem,
        );
      });
    return this.locationOf(answer);
  }

  private async readDetails(): Promise<z.output<typeof Account> | undefined> {
    const read = async () => this.read(Account, await this.url());
    const found = await read().catch(ignoringRefusal("accountDoesNotExist"));
    return found?.status === "valid" ? found : undefined;
  }

  private async readOrder(url: string): Promise<Order> {
    const order = { ...(await this.read(Order, url)), url };
    if (order.certificate && this.madeAt.has(url)) this.noteMade(order.certificate);
    return order;
  }

  private async readAuthorization(url: string): Promise<Authorization> {
    const { status, identifier, wildcard, challenges } = await this.read(Authorization, url);
    const byDns = challenges.find(({ type, token }) => type === "dns-01" && token);
    const challenge = byDns && { ...byDns, value: this.key.answerTo(byDns.token as string) };
    return { url, status, host: identifier.value, name: `${wildcard ? "*." : ""}${identifier.value}`, challenge };
  }

  /** `others` are the URLs of the certificate's other chains. */
  private async readChain(url: string): Promise<{ pem: string; others: string[] }> {
    const { data, headers } = await this.post(url);
    const links = [...(headers.link ?? "").matchAll(/<([^>]+)>[^,<]*;\s*rel="?alternate\b/g)];
    const others = links.slice(0, MOST_OTHER_CHAINS).map(([, link = ""]) => link);
    return { pem: this.transport.parse(Chain, data), others };
  }

  private async readRecentAuthorizations(): Promise<Authorization[]> {
    const found: (Authorization | undefined)[] = [];
    try {
      const listUrl = (await this.details.get())?.orders;
      const { orders = [] } = listUrl ? await this.read(OrderList, listUrl) : {};
      for (const orderUrl of orders.slice(-MOST_ORDERS_SEARCHED))
        for (const url of (await this.order(orderUrl).get())?.authorizations ?? [])
          found.push(await this.authorization(url).get());
    } catch (error) {
      // An order needs no such list, and authorities that lack one say so in any way.
      if (!(error instanceof AcmeError)) throw error;
    }
    return found.filter((each) => each !== undefined);
  }
}
