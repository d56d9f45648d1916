import * as pulumi from "@pulumi/pulumi";
import * as mijnhost from "pulumi-mijnhost";

export interface CustomerSiteArgs {
  /** A domain that the account already holds. */
  domain: string;
  /** The contact profile that the certificate is requested for. */
  contactProfileId: pulumi.Input<string>;
  sshKeyId: pulumi.Input<string>;
  /** The server's plan, and the most that it may cost a month. */
  plan?: { product: string; maxMonthlyPrice: number };
}

/** One customer's site: a server, its DNS records, and a certificate that renews itself. */
export class CustomerSite extends pulumi.ComponentResource {
  readonly ipv4Address: pulumi.Output<string>;
  readonly fullChainPem: pulumi.Output<string>;
  readonly privateKeyPem: pulumi.Output<string>;

  constructor(name: string, args: CustomerSiteArgs, opts?: pulumi.ComponentResourceOptions) {
    super("agency:index:CustomerSite", name, {}, opts);
    const { domain, contactProfileId, sshKeyId, plan = { product: "VPS S", maxMonthlyPrice: 15 } } = args;
    // The children inherit `protect` from the component. Their names start with its name, to differ between sites.
    const child = { parent: this };

    const server = new mijnhost.Vps(name, { hostname: `web.${domain}`, image: "debian-12", sshKeyId, ...plan }, child);

    new mijnhost.DnsRecord(`${name}-ipv4`, { domain, name: "@", type: "A", values: [server.ipv4Address] }, child);
    new mijnhost.DnsRecord(`${name}-ipv6`, { domain, name: "@", type: "AAAA", values: [server.ipv6Address] }, child);
    new mijnhost.DnsRecord(`${name}-www`, { domain, name: "www", type: "CNAME", values: [`${domain}.`] }, child);

    const csr = new mijnhost.Csr(name, { commonName: domain, dnsNames: [`www.${domain}`] }, child);
    const certificate = new mijnhost.Certificate(
      name,
      {
        product: "Domain SSL",
        csrPem: csr.csrPem,
        privateKeyPem: csr.privateKeyPem,
        contactProfileId,
        validationZone: domain,
        renewByPurchase: true,
        maxPrice: 20,
      },
      child,
    );

    this.ipv4Address = server.ipv4Address;
    this.fullChainPem = certificate.fullChainPem;
    this.privateKeyPem = certificate.matchingPrivateKeyPem;
    this.registerOutputs({ ipv4Address: this.ipv4Address });
  }
}
