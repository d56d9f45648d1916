import * as z from "zod";
import { amount, count, flag, list, shape, text } from "./decode";

const monthly = amount.describe("Euros a month, without VAT.");

export const VpsProduct = shape("VpsProduct", "A VPS plan.", {
  productId: text,
  name: text,
  managed: flag.describe("A managed product takes neither an SSH key nor a root password."),
  cores: count,
  ram: count,
  disk: count,
  ipv4: count,
  snapshots: count,
  traffic: count,
  price: monthly,
  offerPrice: amount.optional().describe("The price while an offer lasts."),
});

export const VpsCustomizationOption = shape("VpsCustomizationOption", "A part of a plan that can be enlarged.", {
  key: text,
  productId: text.optional(),
  unit: text.default(""),
  step: count,
  maxTotal: count,
  price: amount.describe("Euros a month for each step above the plan."),
});

export const VpsSoftware = shape("VpsSoftware", "Extra software that can be ordered with a VPS.", {
  id: text,
  name: text,
  subcategory: text.optional(),
  price: monthly,
  unmanagedPrice: amount.optional().describe("Replaces `price` on an unmanaged product."),
  compatibleImages: list(text).describe("Image slugs."),
  compatibleProductIds: z.array(text).optional().describe("Absent when every product is compatible."),
  storageProductId: text.optional(),
  storageQuantities: list(count).describe("The values that `backupStorage` may take."),
  storagePrice: amount.optional().describe("Euros a month for each unit of storage."),
});

export const VpsOption = shape("VpsOption", "An uplink speed or a level of DDoS protection.", {
  id: text,
  name: text,
  price: monthly,
});

export const VpsCatalogue = shape("VpsCatalogue", "Everything that can be ordered with a VPS.", {
  products: z.array(VpsProduct),
  customizations: list(VpsCustomizationOption),
  extraSoftware: list(VpsSoftware),
  uplinkSpeed: list(VpsOption),
  ddosProtection: list(VpsOption),
});

export const VpsImage = shape("VpsImage", "An operating system image.", {
  id: text,
  slug: text.optional(),
  name: text.optional(),
});

export const VpsSummary = shape("VpsSummary", "A row of the server list.", { vpsId: text, hostname: text });

export const VpsAddress = shape("VpsAddress", "An address of a server.", {
  ip: text,
  reverse: text.optional().describe("Its reverse DNS name."),
});

export const VpsInstance = shape(
  "VpsInstance",
  "A server. The API does not describe this answer, so what cannot be found is absent.",
  {
    vpsId: text,
    hostname: text.optional(),
    status: text.optional().describe("The API's own word for the status."),
    powerState: z.enum(["running", "stopped"]).optional(),
    productId: text.optional(),
    image: list(text).describe("The id, slug and name of the installed image, as far as they are given."),
    addresses: list(VpsAddress),
    networks: z
      .array(text)
      .optional()
      .describe("Whole networks that it lists, such as `2001:db8:5:6::/64`. They are no host addresses."),
    busy: flag.describe("Whether the server is locked or has a task running."),
    cancelled: flag.optional(),
    renewalDate: text.optional().describe("The end of its billing period, as `YYYY-MM-DD`."),
    keys: list(text).describe("The key names of the API's answer."),
    warnings: list(text).describe("Keys of the API's answer that disagree, and so were not used."),
  },
);

export const VpsBackup = shape("VpsBackup", "A backup of a server.", {
  key: text,
  state: z
    .enum(["finished", "running", "failed", "unknown"])
    .optional()
    .describe("Absent when the API gives no state, and `unknown` when its word is not known."),
  raw: z.unknown().describe("The backup as the API gives it. Its form is not documented."),
});

export const SshKeySummary = shape(
  "SshKeySummary",
  "An SSH key of the account. The API's path and answer are our guess.",
  {
    sshKeyId: text,
    name: text,
    publicKey: text,
  },
);
