import { setMaxListeners } from "node:events";
import { Pace } from "../shared/pace";
import { GivenSettings } from "../shared/settings";
import { AccountApi } from "./account";
import { AffiliateApi } from "./affiliate";
import { AvailabilityChecks } from "./availability";
import { CertificatesApi } from "./certificates";
import { Connection } from "./connection";
import { ContactsApi } from "./contacts";
import { DnsApi } from "./dns";
import { DomainsApi } from "./domains";
import { Limiter } from "./limiter";
import { NameserversApi } from "./nameservers";
import { OrdersApi } from "./orders";
import { Reader } from "./readings/reader";
import { resolveSettings } from "./settings";
import { SshKeysApi } from "./ssh-keys";
import { TemplatesApi } from "./templates";
import { OperationScope, Transport } from "./transport";
import { VpsApi } from "./vps";

function areasOn(transport: Transport, availability: AvailabilityChecks, sshKeysPath: string) {
  return {
    transport,
    vps: new VpsApi(transport),
    sshKeys: new SshKeysApi(transport, sshKeysPath),
    certificates: new CertificatesApi(transport),
    domains: new DomainsApi(transport, availability),
    dns: new DnsApi(transport),
    contacts: new ContactsApi(transport),
    nameservers: new NameserversApi(transport),
    templates: new TemplatesApi(transport),
    orders: new OrdersApi(transport),
    account: new AccountApi(transport),
    affiliate: new AffiliateApi(transport),
  };
}

/** The mijn.host API for one account. Settings that are not given come from the `MIJNHOST_*` variables. */
export class MijnHostClient {
  declare readonly vps: VpsApi;
  declare readonly sshKeys: SshKeysApi;
  declare readonly certificates: CertificatesApi;
  declare readonly domains: DomainsApi;
  declare readonly dns: DnsApi;
  declare readonly contacts: ContactsApi;
  declare readonly nameservers: NameserversApi;
  declare readonly templates: TemplatesApi;
  declare readonly orders: OrdersApi;
  declare readonly account: AccountApi;
  declare readonly affiliate: AffiliateApi;
  /** @internal */
  declare readonly transport: Transport;
  /** @internal */
  readonly pace: Pace;
  /** @internal */
  readonly host: string;
  /** @internal */
  readonly ignoreOrders: string[];
  /** @internal */
  readonly adoptMatching: boolean;
  /** @internal `adoptMatching` comes from the environment, and so holds for this run only. */
  readonly recovers: boolean;
  private readonly sshKeysPath: string;
  private readonly availability = new AvailabilityChecks();

  constructor(
    given: GivenSettings = {},
    /** @internal */ private readonly cancellation = new AbortController(),
  ) {
    const settings = resolveSettings(given);
    setMaxListeners(0, this.cancellation.signal);
    this.host = new URL(settings.baseUrl).host;
    this.sshKeysPath = settings.sshKeysPath;
    this.ignoreOrders = settings.ignoreOrders;
    this.adoptMatching = settings.adoptMatching ?? false;
    this.recovers = settings.recovers ?? false;
    this.pace = new Pace(settings.pollInterval, this.cancellation.signal);
    const channel = {
      connection: new Connection(settings, this.cancellation.signal),
      limiter: new Limiter(this.pace, settings.requestsPerMinute),
      pace: this.pace,
      reader: new Reader({ map: settings.responseMap ?? {}, routes: new Map() }),
      readOnly: settings.readOnly,
    };
    Object.assign(
      this,
      areasOn(new Transport(channel, { secrets: [settings.apiKey] }), this.availability, this.sshKeysPath),
    );
  }

  /** @internal A view for one operation. It shares the limiter, the connections and the cancellation. */
  forOperation(scope: OperationScope): MijnHostClient {
    const areas = areasOn(this.transport.within(scope), this.availability, this.sshKeysPath);
    return Object.assign(Object.create(this) as MijnHostClient, areas);
  }

  /** Ends all reads and waits, and sends nothing more. A write that is under way still gets its answer. */
  cancel(): void {
    this.cancellation.abort();
  }
}
