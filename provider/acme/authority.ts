// The ACME authority of a run, and what it tells anyone.
import * as z from "zod";
import { accountKeyAt, AcmeAccountFact } from "../facts/acme-account";
import { Context, Service, Services } from "../framework/resource/context";
import { Sender } from "../framework/resource/steps";
import { memoized } from "../shared/memoized";
import { AcmeAccount } from "./account";
import { LETS_ENCRYPT, resolveAcmeDirectory } from "./directory-setting";
import { AcmeError } from "./errors";
import { SigningKey } from "./signing";
import { Directory, Transport } from "./transport";

/** Previews ask one certificate after another, so an authority that is slow must not hold them up for long. */
const RENEWAL_INFO_SECONDS = 10;

const RenewalInfo = z.object({ suggestedWindow: z.object({ start: z.string() }) });

export class Authority {
  readonly url: string;
  readonly host: string;
  readonly directory: Transport["directory"];
  readonly accounts = memoized((keyPem) => new AcmeAccount(this.transport, keyPem));
  /** When a certificate's renewal window opens, by the URL of its renewal information. Undefined if that is not told. */
  readonly windowOf = memoized((url) => this.readWindow(url));
  private readonly transport: Transport;

  constructor(services: Services) {
    this.url = resolveAcmeDirectory(services.settings);
    this.transport = new Transport(this.url, services);
    this.host = this.transport.host;
    this.directory = this.transport.directory;
  }

  /** Its staging directory counts too. `meta` is undefined while the authority is down. */
  isLetsEncrypt(meta: Directory["meta"] | undefined): boolean {
    return this.url === LETS_ENCRYPT || meta?.caaIdentities?.includes("letsencrypt.org") === true;
  }

  /** A certificate's own key needs no account for this (RFC 8555, 7.6). */
  async revokeWithKey(_: Sender, privateKeyPem: string, payload: object): Promise<void> {
    const { revokeCert: url } = await this.directory.get();
    await this.transport.post({ url, key: new SigningKey(privateKeyPem), payload });
  }

  private async readWindow(url: string): Promise<number | undefined> {
    try {
      const found = RenewalInfo.safeParse(await this.transport.getOptional(url, RENEWAL_INFO_SECONDS)).data;
      return found && Date.parse(found.suggestedWindow.start);
    } catch (error) {
      if (error instanceof AcmeError) return undefined;
      throw error;
    }
  }
}

const connect: Service<Authority> = (services) => new Authority(services);

export const authorityOf = (context: Context): Authority => context.service(connect);

/** Some authorities do not look an account up by its key alone, so any URL that state has for it is used. */
export function accountOf(context: Context, keyPem: string, savedUrl?: string): AcmeAccount {
  const authority = authorityOf(context);
  const url = context.program.find(AcmeAccountFact, accountKeyAt(authority.url, keyPem))?.url ?? savedUrl;
  return authority.accounts(keyPem).knownAt(url);
}
