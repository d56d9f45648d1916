// An agency's customers, each with a site. The domains must already be in the account.
import * as pulumi from "@pulumi/pulumi";
import { CustomerSite } from "./customer-site";

const config = new pulumi.Config();
const agency = { contactProfileId: config.require("contactProfileId"), sshKeyId: config.require("sshKeyId") };
const protect = config.getBoolean("protect") ?? true;

const bakery = new CustomerSite("bakery", { ...agency, domain: "bakery.example" }, { protect });

const florist = new CustomerSite(
  "florist",
  { ...agency, domain: "florist.example", plan: { product: "VPS M", maxMonthlyPrice: 25 } },
  { protect },
);

export const sites = { bakery: bakery.ipv4Address, florist: florist.ipv4Address };
