import { z } from "zod";
import { field, nested } from "../../framework/field";
import { asSet, bool, euros, id, int, lowerCase, oneOf, text } from "../../framework/input-types";
import { Draft } from "../../framework/lifecycle";
import { PendingOrder } from "../../orders/purchase";
import { hostName, output, outputList, retryOrder } from "../common-fields";

const FIXED = "It cannot change once ordered.";
const total = (what: string) => field(int(0).optional(), `The total ${what}.`);

const VpsCustomizations = nested(
  "VpsCustomizations",
  "Totals to enlarge a plan to, in the units of `getVpsProducts`.",
  {
    disk: total("disk size"),
    cores: total("number of cores"),
    ram: total("memory"),
    ipv4: total("number of IPv4 addresses"),
    snapshots: total("number of snapshots"),
    traffic: total("traffic"),
  },
);

export const inputs = z.object({
  hostname: field(hostName.optional(), "The server's full host name. Required for an order; changed in place."),
  product: field(text.optional(), `The plan's name or id. Required for an order. ${FIXED}`, { meaning: lowerCase }),
  image: field(
    text.optional(),
    "The image's slug, name or id. Required for an order. Changing it needs a raised `reinstallCount`.",
    { meaning: lowerCase },
  ),
  sshKeyId: field(id.optional(), "The id of an SSH key stored in the control panel. It counts only at install."),
  rootPassword: field(
    z
      .string()
      .max(1000)
      .transform((password) => password.replace(/[\r\n]+$/, ""))
      .refine((password) => password.trim() !== "", "must not be empty")
      .optional(),
    "The first root password. It counts only at install.",
    { secret: true },
  ),
  customizations: field(VpsCustomizations.optional(), `Totals, not extras above the plan. ${FIXED}`),
  extraSoftware: field(z.array(text).max(100).optional(), `Names or ids of software to order. ${FIXED}`, {
    meaning: (names) => asSet(names.map(lowerCase)),
  }),
  backupStorage: field(int(0).optional(), `The storage for the backup software. ${FIXED}`),
  uplinkSpeed: field(text.optional(), `The uplink option's name or id. ${FIXED}`, { meaning: lowerCase }),
  ddosProtection: field(text.optional(), `The DDoS option's name or id. ${FIXED}`, { meaning: lowerCase }),
  powerState: field(oneOf("running", "stopped").optional(), "Whether the server runs."),
  reverseDns: field(hostName.optional(), "The reverse DNS name of all its addresses."),
  maxMonthlyPrice: field(
    euros.optional(),
    "Refuses an order whose regular price, in euros a month without VAT, is higher.",
    { neverDiffs: true },
  ),
  reinstallCount: field(
    int(0).default(0),
    "Raising it by one wipes the disk and installs `image`. A count that was seen before does nothing.",
  ),
  retryOrder,
  adoptId: field(
    id.optional(),
    "Takes over this server instead of ordering, and undoes its cancellation. It counts at creation and while an order is pending.",
    { neverDiffs: true },
  ),
  highestReinstallCount: field(
    int(0).optional(),
    "The highest count of earlier runs, when it is not the present one.",
    { hidden: true, neverDiffs: true },
  ),
});

const remote = { changesWith: ["powerState", "reinstallCount"] };

export const outputs = z.object({
  vpsId: field(output, "The API's id of the server."),
  hostname: field(output, "The server's host name."),
  orderId: field(z.string().optional(), "The order that bought it; absent for an adopted server."),
  ipv4Address: field(output, "The first IPv4 address; empty if there is none."),
  ipv6Address: field(output, "The first IPv6 address; empty if there is none."),
  ipv4Addresses: field(outputList, "All IPv4 addresses."),
  ipv6Addresses: field(outputList, "All IPv6 addresses."),
  status: field(output, "The API's own word for the server's state.", remote),
  cancelled: field(bool.default(false), "The server ends with its billing period. The next `up` undoes that.", remote),
  monthlyPrice: field(
    z.number().optional(),
    "The estimate at ordering, in euros without VAT; absent for an adopted server.",
  ),
  currentRootPassword: field(z.string().optional(), "The root password of the latest install, if it is known.", {
    secret: true,
    changesWith: ["reinstallCount"],
  }),
});

export type Inputs = z.output<typeof inputs>;

export const CATALOGUE_KEYS = ["product", "image", "extraSoftware", "uplinkSpeed", "ddosProtection"] as const;
export type CatalogueKey = (typeof CATALOGUE_KEYS)[number];

export interface Memo {
  order: PendingOrder;
  /** For each input that names catalogue entries, every spelling of each entry. */
  spellings: Partial<Record<CatalogueKey, string[][]>>;
  highestReinstall: number;
  /** What we last set, for when the API's answer does not show it. */
  sent: Pick<Inputs, "hostname" | "reverseDns" | "powerState">;
}

export type VpsDraft = Draft<Inputs & z.output<typeof outputs>, Memo>;
