import { isIP } from "node:net";
import * as z from "zod";
import { RequestedBackup } from "../../api/backup-progress";
import { hostName } from "../../dns/fields";
import { valueMeaning } from "../../dns/records/values";
import { PlanContext } from "../../framework/resource/context";
import { field, Frozen, nested, output, outputList } from "../../framework/resource/field";
import { asSet, bool, euros, id, int, lowerCase, oneOf, text } from "../../framework/resource/input-types";
import { Plan, Step } from "../../framework/resource/steps";
import { OwnedOrder, retryOrderField } from "../../orders/order";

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

/** An IPv6 address has many spellings. */
export const addressMeaning = (ip: string): string => (isIP(ip) === 6 ? valueMeaning("AAAA", ip, "") : ip);

const VpsReverseDns = nested("VpsReverseDns", "The reverse DNS name of one address.", {
  address: field(
    text.refine((ip) => isIP(ip) > 0, "must be an IPv4 or IPv6 address"),
    "One of the server's addresses.",
  ),
  name: field(hostName, "The host name that the address points back to."),
});

export const inputs = z.object({
  hostname: field(
    hostName.optional(),
    "The server's full host name, which an order needs. Changing it renames the server.",
  ),
  product: field(text.optional(), "The plan's name or id, which an order needs.", {
    ...fixed,
    meaning: lowerCase,
  }),
  image: field(
    text.optional(),
    "The slug, name or id of the operating system image, which an order needs. Changing it wipes the disk, so you must raise `reinstallCount` too.",
    { meaning: lowerCase },
  ),
  sshKeyId: field(
    id.optional(),
    "The id of an SSH key of the account, from the control panel or an `SshKey`. It is sent only with the order, so changing it later does nothing. A reinstall takes no key: log in with `currentRootPassword` after one.",
  ),
  rootPassword: field(
    z
      .string()
      .max(1000)
      .transform((password) => password.replace(/[\r\n]+$/, ""))
      .refine((password) => password.trim() !== "", "must not be empty")
      .optional(),
    "The root password that the server is ordered with. An unmanaged server that has neither this nor `sshKeyId` gets a random one. Changing it later does nothing. A reinstall replaces it by a new password, which is in `currentRootPassword`.",
    { secret: true },
  ),
  rootPasswordVersion: field(
    int(0).optional(),
    "Raise this number to reset the root password once. The new one is in `currentRootPassword`. The run that orders, adopts or imports a server only records the number.",
  ),
  customizations: field(
    VpsCustomizations.optional(),
    "Enlarges the plan. Give the totals that you want, and not the extras above the plan.",
    fixed,
  ),
  extraSoftware: field(z.array(text).max(100).optional(), "The names or ids of software to order with the server.", {
    ...fixed,
    meaning: (names) => asSet(names.map(lowerCase)),
  }),
  backupStorage: field(int(0).optional(), "The amount of storage for the backup software in `extraSoftware`.", fixed),
  uplinkSpeed: field(text.optional(), "The name or id of the uplink speed.", { ...fixed, meaning: lowerCase }),
  ddosProtection: field(text.optional(), "The name or id of the DDoS protection.", {
    ...fixed,
    meaning: lowerCase,
  }),
  powerState: field(
    oneOf("running", "stopped").optional(),
    "Whether the server should run. If you omit it, the server is never started or stopped.",
  ),
  reverseDns: field(hostName.optional(), "The reverse DNS name for all of the server's addresses."),
  reverseDnsByAddress: field(
    z.array(VpsReverseDns).max(100).optional(),
    "Reverse DNS names for single addresses, in place of `reverseDns`. An address that is not listed keeps its name.",
    { meaning: (listed) => asSet(listed.map(({ address, name }) => [addressMeaning(address), name])) },
  ),
  maxMonthlyPrice: field(
    euros.optional(),
    "The most that you want to pay, in euros a month without VAT. An order whose regular price is higher is refused.",
    { neverDiffs: true },
  ),
  reinstallCount: field(
    int(0).default(0),
    "Raise this number by one to wipe the disk and install `image`. Lowering it, or going back to a number that was used before, does nothing. The run that adopts or imports a server never reinstalls it. After a reinstall, log in as root with `currentRootPassword`, as the API takes no SSH key for a reinstall.",
  ),
  backupBeforeReinstall: field(
    bool.optional(),
    "If true, a reinstall first makes a new backup and waits until it has finished. If the backup fails, or the API does not show that it has finished, nothing is wiped.",
    { neverDiffs: true },
  ),
  retryOrder: retryOrderField("month"),
  adoptId: field(
    id.optional(),
    "The id of an existing server to manage instead of ordering one. If that server is cancelled, the cancellation is undone. Once the resource has a server, this input is ignored.",
    { neverDiffs: true },
  ),
});

const stays = { staysKnown: true };
const remote = { changesWith: ["powerState", "reinstallCount"] };

export const outputs = z.object({
  vpsId: field(output, "The API's id of the server.", stays),
  hostname: field(output, "The server's host name."),
  orderId: field(z.string().optional(), "The id of the order that bought the server. An adopted server has none."),
  ipv4Address: field(output, "The first IPv4 address. It is empty if the server has none.", stays),
  ipv6Address: field(output, "The first IPv6 address. It is empty if the server has none.", stays),
  ipv4Addresses: field(outputList, "All IPv4 addresses.", stays),
  ipv6Addresses: field(outputList, "All IPv6 addresses.", stays),
  status: field(output, "The API's own word for the server's state.", remote),
  cancelled: field(
    bool.default(false),
    "Whether the server is cancelled, and so ends with its billing period. `pulumi up --refresh` undoes a cancellation.",
    remote,
  ),
  monthlyPrice: field(
    z.number().optional(),
    "The price that was estimated for the order, in euros a month without VAT. An adopted server has none.",
  ),
  currentRootPassword: field(
    z.string().optional(),
    "The root password from the order, or from the latest reinstall or reset, if it is known. It is stale after a reset in the control panel or on the server. After a reinstall it is the only login that you can rely on.",
    {
      secret: true,
      changesWith: ["reinstallCount", "rootPasswordVersion"],
    },
  ),
});

export type Inputs = z.output<typeof inputs>;

export type Outputs = z.output<typeof outputs>;

/** For each value that an input holds, all its spellings. */
export type Spellings = Frozen<string[][]>;

export interface Owned extends OwnedOrder<{ hostname: string }> {
  vpsId: string;
  /** What the server is known to be, by input: its image, and what is fixed at order. */
  specs: Record<string, Spellings | undefined>;
  /** The inputs whose value the API does not show. Each is taken at its word until the program omits it. */
  unchecked: (keyof Inputs)[];
  /** The highest reinstallCount that is spent. */
  highestReinstall: number;
  /** When a reinstall was last sent. */
  reinstalledAt: number;
  /** The highest rootPasswordVersion that is spent. */
  highestPasswordVersion: number;
  /** The image of a reinstall whose answer was lost. */
  reinstalling: Spellings;
  /** It was adopted, and nothing has shown yet that it is not cancelled. */
  mayBeCancelled: boolean;
  /** What we last set, for when the API does not show it. */
  lastSet: Pick<Inputs, "hostname" | "reverseDns" | "reverseDnsByAddress" | "powerState"> & { cancelled?: boolean };
  /** The backup before a reinstall, and what was there before it. Only the update that asked for it goes by it. */
  backup: RequestedBackup & {
    /** The key of the backup, once it has finished. */
    finished?: string;
  };
}

export type VpsContext = PlanContext<Inputs, Outputs, Owned>;
export type VpsState = VpsContext["state"];
export type VpsStep = Step<Owned, Inputs & Outputs>;
export type VpsPlan = Plan<Owned, Inputs & Outputs>;
