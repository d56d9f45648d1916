// Registers a domain that starts with a template's records, and one on outside nameservers. It also takes over an existing one.
import * as mijnhost from "pulumi-mijnhost";

const template = new mijnhost.DnsTemplate("no-mail", {
  alias: "no-mail",
  records: [{ name: "@", type: "TXT", values: ["v=spf1 -all"] }],
});

const shop = new mijnhost.Domain(
  "shop",
  {
    domainName: "shop.example",
    orderType: "register",
    maxPrice: 10,
    dnsTemplateId: template.templateId,
    locked: true,
    tags: ["shop"],
  },
  { protect: true },
);

// Using the domain's output makes the record wait for the registration.
new mijnhost.DnsRecord("www", { domain: shop.domainName, name: "www", type: "A", values: ["192.0.2.10"] });

const outside = new mijnhost.NameserverProfile("outside", {
  alias: "outside",
  nameservers: [
    { hostname: "ns1.example.net", ipv4: "192.0.2.53" },
    { hostname: "ns2.example.net", ipv4: "198.51.100.53" },
  ],
});

new mijnhost.Domain(
  "blog",
  { domainName: "blog.example", orderType: "register", maxPrice: 10, nameserverProfile: outside.alias },
  { protect: true },
);

// No orderType: the account already holds this one. Its nameservers can change from a day after this takes it over.
new mijnhost.Domain("main", { domainName: "example.com", locked: true });

export const renewalDate = shop.renewalDate;
