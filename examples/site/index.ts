// A site: a server, its DNS records and a certificate. The domain must already be in the account.
import * as pulumi from "@pulumi/pulumi";
import * as mijnhost from "pulumi-mijnhost";

const config = new pulumi.Config();
const domain = config.require("domain");
// This keeps a rename, --replace or a destroy from cancelling what you pay for.
const protect = config.getBoolean("protect") ?? true;

// The certificate is requested in this name. On a real account, put your own details here.
const owner = new mijnhost.ContactProfile("owner", {
  // An account has one profile for each alias, so each stack needs its own.
  alias: `${pulumi.getProject()}-${pulumi.getStack()}-${domain}`,
  firstName: "Example",
  lastName: "Owner",
  street: "Voorbeeldstraat",
  streetNumber: "1",
  postalCode: "1234 AB",
  city: "Amsterdam",
  country: "NL",
  email: `hostmaster@${domain}`,
  phoneCountry: "+31",
  phoneArea: "20",
  phoneNumber: "1234567",
});

const server = new mijnhost.Vps(
  "web",
  {
    hostname: `web.${domain}`,
    // The defaults are the sandbox's names. `npx mijnhost catalogue` lists those of a real account.
    product: config.get("product") ?? "VPS S",
    image: config.get("image") ?? "debian-12",
    sshKeyId: config.require("sshKeyId"),
    maxMonthlyPrice: 15,
  },
  { protect },
);

new mijnhost.DnsRecord("ipv4", { domain, name: "@", type: "A", values: [server.ipv4Address] });
new mijnhost.DnsRecord("www", { domain, name: "www", type: "CNAME", values: [`${domain}.`] });
new mijnhost.DnsRecord("server-ipv4", { domain, name: "web", type: "A", values: [server.ipv4Address] });
// For a server without an IPv6 address, run `pulumi config set ipv6 false`.
if (config.getBoolean("ipv6") ?? true) {
  new mijnhost.DnsRecord("ipv6", { domain, name: "@", type: "AAAA", values: [server.ipv6Address] });
  new mijnhost.DnsRecord("server-ipv6", { domain, name: "web", type: "AAAA", values: [server.ipv6Address] });
}
// The server runs no mail, so the domain's mail records are left as they are. mijnhost.mailRecords gives those of a mail service.

const csr = new mijnhost.Csr("site", { commonName: domain, dnsNames: [`www.${domain}`] }, { protect });

const certificate = new mijnhost.Certificate(
  "site",
  {
    product: config.get("certificateProduct") ?? "Domain SSL",
    csrPem: csr.csrPem,
    privateKeyPem: csr.privateKeyPem,
    contactProfileId: owner.profileId,
    validationZone: domain,
    renewBeforeDays: 30,
    // A package is paid by the year, but its certificate lasts 200 days at most. This buys a new one for each renewal.
    renewByPurchase: true,
    maxPrice: 20,
  },
  { protect },
);

export const ipv4Address = server.ipv4Address;
export const certificateExpires = certificate.expirationDate;
// This key always fits the chain, also while a certificate for a new key is awaited.
export const privateKeyPem = certificate.matchingPrivateKeyPem;
// Not confidential, but long: as a secret it stays out of the way in the output.
export const fullChainPem = pulumi.secret(certificate.fullChainPem);
