// One stack, two accounts, through the plugin: a server in ours, and its name in a customer's zone.
import * as pulumi from "@pulumi/pulumi";
import * as mijnhost from "pulumi-mijnhost/plugin";

const config = new pulumi.Config();
const customer = new mijnhost.Provider("customer", { apiKey: config.requireSecret("customerKey") });

const server = new mijnhost.Vps(
  "app",
  { hostname: "app.example.com", product: "VPS S", image: "debian-12", sshKeyId: "1", maxMonthlyPrice: 15 },
  { protect: true },
);

new mijnhost.DnsRecord(
  "app",
  { domain: "example.org", name: "app", type: "A", values: [server.ipv4Address] },
  { provider: customer },
);

export const customerDomains = mijnhost
  .getDomainsOutput({}, { provider: customer })
  .apply(({ domains }) => domains.map(({ domain }) => domain));
