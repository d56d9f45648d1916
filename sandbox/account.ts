import { inDays } from "./dates";
import {
  SandboxCertificate,
  SandboxContact,
  SandboxDomain,
  SandboxNameserverProfile,
  SandboxOrder,
  SandboxServer,
  SandboxTemplate,
  SandboxTicket,
  SandboxUser,
} from "./objects";
import { SandboxZone } from "./zone";

/** One customer. The `add` methods put things in the account as the control panel would, without a charge. */
export class SandboxAccount {
  keyState: "valid" | "expired" | "not-whitelisted" = "valid";
  /** Orders above this many euros are refused. */
  creditLimit = Infinity;
  servers: SandboxServer[] = [];
  sshKeys: { id: number; name: string; publicKey: string }[] = [];
  certificates: SandboxCertificate[] = [];
  domains: SandboxDomain[] = [];
  contacts: SandboxContact[] = [];
  nameserverProfiles: SandboxNameserverProfile[] = [];
  templates: SandboxTemplate[] = [];
  orders: SandboxOrder[] = [];
  users: SandboxUser[] = [
    { id: 1, email: "staff@example.com", firstname: "Example", lastname: "User", permissions: { domains: true } },
  ];
  tickets: SandboxTicket[] = [];
  defaultPaymentMethod: number | "bank_transfer" = 1;
  profile: Record<string, string | null> = {
    firstname: "Example",
    lastname: "Customer",
    address: "Voorbeeldstraat",
    house_number: "1",
    zipcode: "1234 AB",
    city: "Amsterdam",
    country_code: "NL",
    phone_country_code: "31",
    phone: "201234567",
    email: "customer@example.com",
    email_invoices: "",
    company_vat_number: null,
  };

  constructor(
    public apiKey: string,
    readonly customerNumber: number,
    /** Gives an id that nothing in the sandbox has. */
    readonly nextId: () => number,
  ) {}

  /** A running VPS S with Debian 12 and one address of each family. `details` overrides its fields, here and below. */
  addServer(hostname: string, details: Partial<SandboxServer> = {}): SandboxServer {
    const id = this.nextId();
    const addresses = [`203.0.113.${(id % 250) + 1}`, `2001:db8::${id.toString(16)}`].map((ip) => ({
      ip,
      reverse: "",
    }));
    const server = {
      id,
      hostname,
      productId: 11,
      imageId: 1,
      running: true,
      rescue: false,
      cancelled: false,
      addresses,
      reinstalls: 0,
      backups: [],
      lockedUntil: 0,
      ...details,
    };
    this.servers.push(server);
    return server;
  }

  /** An unused Domain SSL package, which is paid for a year. */
  addCertificate(details: Partial<SandboxCertificate> = {}): SandboxCertificate {
    const certificate = { id: this.nextId(), productId: 61, endDate: inDays(365), ...details };
    this.certificates.push(certificate);
    return certificate;
  }

  /** Starts a reissue, with the same CSR or another for the same names. It is valid to the package's end at most. */
  reissueCertificate(id: number | string, csr?: string): SandboxCertificate {
    const certificate = this.certificates.find((each) => each.id === Number(id));
    if (!certificate?.request) throw new Error(`The sandbox account has no requested certificate ${id} to reissue.`);
    if (certificate.endDate <= inDays(0)) throw new Error(`The package ${id} has ended, so it cannot be reissued.`);
    return Object.assign(certificate, {
      request: { ...certificate.request, csr: csr ?? certificate.request.csr },
      reissues: (certificate.reissues ?? 0) + 1,
      issued: undefined,
      approved: undefined,
      rejected: undefined,
    });
  }

  /** An active domain with an empty zone, which renews in a year. */
  addDomain(name: string, details: Partial<SandboxDomain> = {}): SandboxDomain {
    const domain = {
      id: this.nextId(),
      name,
      status: "active",
      renewalDate: inDays(365),
      lockable: !name.endsWith(".nl"),
      locked: false,
      contacts: {},
      hasHosting: false,
      tags: [],
      zone: new SandboxZone(name),
      ...details,
    };
    this.domains.push(domain);
    return domain;
  }

  addContact(alias: string, fields: Record<string, string> = {}): SandboxContact {
    const usual = {
      firstname: "Example",
      lastname: "Owner",
      street: "Voorbeeldstraat",
      street_number: "1",
      zipcode: "1234 AB",
      city: "Amsterdam",
      country: "NL",
      email: "owner@example.com",
      phone_country: "+31",
      phone_area: "20",
      phone_number: "1234567",
    };
    const contact = { id: this.nextId(), alias, fields: { ...usual, ...fields }, defaultFor: [] };
    this.contacts.push(contact);
    return contact;
  }

  domain(name: string): SandboxDomain {
    const domain = this.domains.find((each) => each.name === name);
    if (!domain) throw new Error(`The sandbox account has no domain ${name}. Add it with addDomain.`);
    return domain;
  }

  zone(name: string): SandboxZone {
    return this.domain(name).zone;
  }
}
