import { z } from "zod";
import { field, nested } from "../../framework/field";
import { asSet, bool, euros, id, int, lowerCase, oneOf, text } from "../../framework/input-types";
import { Wanted } from "../../framework/lifecycle";
import { Step } from "../../framework/plan";
import { State } from "../../framework/state";
import { OwnedOrder } from "../../orders/order";
import { hostName, output, outputList, retryOrder } from "../common-fields";

const fixed = { fixedAtOrder: true };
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
  product: field(text.optional(), "The plan's name or id. Required for an order.", { ...fixed, meaning: lowerCase }),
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
  customizations: field(VpsCustomizations.optional(), "Totals, not extras above the plan.", fixed),
  extraSoftware: field(z.array(text).max(100).optional(), "Names or ids of software to order.", {
    ...fixed,
    meaning: (names) => asSet(names.map(lowerCase)),
  }),
  backupStorage: field(int(0).optional(), "The storage for the backup software.", fixed),
  uplinkSpeed: field(text.optional(), "The uplink option's name or id.", { ...fixed, meaning: lowerCase }),
  ddosProtection: field(text.optional(), "The DDoS option's name or id.", { ...fixed, meaning: lowerCase }),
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
});

const stays = { staysKnown: true };
const remote = { changesWith: ["powerState", "reinstallCount"] };

export const outputs = z.object({
  vpsId: field(output, "The API's id of the server.", stays),
  hostname: field(output, "The server's host name."),
  orderId: field(z.string().optional(), "The order that bought it; absent for an adopted server."),
  ipv4Address: field(output, "The first IPv4 address; empty if there is none.", stays),
  ipv6Address: field(output, "The first IPv6 address; empty if there is none.", stays),
  ipv4Addresses: field(outputList, "All IPv4 addresses.", stays),
  ipv6Addresses: field(outputList, "All IPv6 addresses.", stays),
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

export type Outputs = z.output<typeof outputs>;

/** For each value that an input holds, all its spellings. */
export type Spellings = string[][];

export interface Owned extends OwnedOrder<{ hostname: string }> {
  vpsId: string;
  /** What the server is known to be, by input: its image, and what is fixed at order. */
  specs: Record<string, Spellings | undefined>;
  /** The highest reinstallCount that is spent. */
  highestReinstall: number;
  /** The image of a reinstall whose answer was lost. */
  reinstalling: Spellings;
  /** It was adopted, and nothing has shown yet that it is not cancelled. */
  mayBeCancelled: boolean;
  /** What we last set, for when the API does not show it. */
  assumed: Pick<Inputs, "hostname" | "reverseDns" | "powerState"> & { cancelled?: boolean };
}

export type VpsState = State<Inputs, Outputs, Owned>;
export type VpsWanted = Wanted<Inputs, Outputs>;
export type VpsStep = Step<Owned>;
