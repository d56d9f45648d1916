import { setMaxListeners } from "node:events";
import { AccountApi } from "./account";
import { AffiliateApi } from "./affiliate";
import { CertificatesApi } from "./certificates";
import { ContactsApi } from "./contacts";
import { DnsApi } from "./dns";
import { DomainsApi } from "./domains";
import { NameserversApi } from "./nameservers";
import { OrdersApi } from "./orders";
import { Pace } from "./pace";
import { GivenSettings, resolveSettings } from "./settings";
import { TemplatesApi } from "./templates";
import { Transport } from "./transport";
import { VpsApi } from "./vps";

/** The mijn.host API for one account. Settings that are not given come from the `MIJNHOST_*` variables. */
export class MijnHostClient {
  readonly vps: VpsApi;
  readonly certificates: CertificatesApi;
  readonly domains: DomainsApi;
  readonly dns: DnsApi;
  readonly contacts: ContactsApi;
  readonly nameservers: NameserversApi;
  readonly templates: TemplatesApi;
  readonly orders: OrdersApi;
  readonly account: AccountApi;
  readonly affiliate: AffiliateApi;
  /** @internal */
  readonly transport: Transport;
  /** @internal */
  readonly pace: Pace;
  /** @internal */
  readonly host: string;
  /** @internal */
  readonly ignoreOrders: string[];
  private readonly cancellation = new AbortController();

  constructor(given: GivenSettings = {}) {
    const settings = resolveSettings(given);
    setMaxListeners(0, this.cancellation.signal);
    this.host = new URL(settings.baseUrl).host;
    this.ignoreOrders = settings.ignoreOrders;
    this.pace = new Pace(settings.pollInterval, this.cancellation.signal);
    this.transport = new Transport(settings, this.pace);
    this.vps = new VpsApi(this.transport);
    this.certificates = new CertificatesApi(this.transport);
    this.domains = new DomainsApi(this.transport);
    this.dns = new DnsApi(this.transport);
    this.contacts = new ContactsApi(this.transport);
    this.nameservers = new NameserversApi(this.transport);
    this.templates = new TemplatesApi(this.transport);
    this.orders = new OrdersApi(this.transport);
    this.account = new AccountApi(this.transport);
    this.affiliate = new AffiliateApi(this.transport);
  }

  /** Ends all reads and waits, and sends nothing more. A write that is under way still gets its answer. */
  cancel(): void {
    this.cancellation.abort();
  }
}
