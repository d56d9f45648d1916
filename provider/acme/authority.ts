// The ACME authority of a run, and what it tells anyone.
import * as z from "zod";
import { Context, Service, Services } from "../framework/resource/context";
import { SharedRead } from "../framework/resource/shared-read";
import { memoized } from "../shared/memoized";
import { AcmeAccount } from "./account";
import { resolveAcmeDirectory } from "./directory-setting";
import { AcmeError, Transport } from "./transport";

/** Previews ask one certificate after another, so an authority that hangs must not hold them up for long. */
const RENEWAL_INFO_SECONDS = 10;

const Directory = z.object({
  newOrder: z.string(),
  renewalInfo: z.string().optional(),
  meta: z
    .object({
      termsOfService: z.string().optional(),
      caaIdentities: z.array(z.string().toLowerCase()).optional(),
      externalAccountRequired: z.boolean().optional(),
      profiles: z.record(z.string(), z.unknown()).optional(),
    })
    .default({}),
});
const RenewalInfo = z.object({ suggestedWindow: z.object({ start: z.string() }) });

export class Authority {
  readonly url: string;
  readonly host: string;
  readonly directory = new SharedRead(() => this.get(Directory, this.url));
  readonly accountOf = memoized((keyPem) => new AcmeAccount(this.transport, this.url, keyPem));
  /** When a certificate's renewal window opens, by the URL of its renewal information. Undefined if that is not told. */
  readonly windowOf = memoized((url) => this.readWindow(url));
  private readonly transport: Transport;
  private isDown = false;

  constructor(services: Services) {
    this.url = resolveAcmeDirectory(services.settings);
    this.host = new URL(this.url).host;
    this.transport = new Transport(this.url, services);
  }

  private get<T extends z.ZodType>(schema: T, url: string, seconds?: number): Promise<z.output<T>> {
    return this.transport.call(schema, async () => (await this.transport.exchange({ url }, seconds)).data);
  }

  private async readWindow(url: string): Promise<number | undefined> {
    if (this.isDown) return undefined;
    try {
      return Date.parse((await this.get(RenewalInfo, url, RENEWAL_INFO_SECONDS)).suggestedWindow.start);
    } catch (error) {
      if (!(error instanceof AcmeError)) throw error;
      this.isDown = error.transient;
      return undefined;
    }
  }
}

const connect: Service<Authority> = (services) => new Authority(services);

export const authorityOf = (context: Context): Authority => context.service(connect);
