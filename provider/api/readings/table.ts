// Every fact that we take from an answer which the API's reference does not describe. No other key is used.

/** By meaning, the words that stand for it. `<date>` is any date, `<empty>` is null or blank, and `*` is any other. */
export type Words = Record<string, string[]>;

export interface Source {
  /** Key paths, such as `power.state`. `[]` is each item of a list, and `.` is the value itself. */
  paths: string[];
  /** The paths are also tried below each of these. */
  within?: string[];
  words?: Words;
}

export interface Reading {
  what: string;
  sources: Source[];
}

const fact = (what: string, ...sources: Source[]): Reading => ({ what, sources });

export const ANY_LIST = [".", "items", "results", "rows", "list", "data"];
const list = (what: string, ...paths: string[]) => fact(`the list of ${what}`, { paths: [...paths, ...ANY_LIST] });

/** The key of a row in a list that comes as a map by number. */
export const LIST_KEY = "list_key";

const inside = (within: string[]) => (paths: string[], words?: Words) => ({ within, paths, words });
const paging = inside(["pagination", "paging", "meta"]);
const server = inside(["vps", "server", "instance", "details"]);
const network = inside(["vps", "server", "instance", "details", "network", "vps.network", "server.network"]);
const image = inside(["image"]);
const order = inside(["order", "details"]);
const ITEMS = ["items[]", "cart[]", "cart_items[]", "services[]", "regels[]"];
const orderItem = inside(["order", "details", ...ITEMS, ...ITEMS.map((items) => `order.${items}`)]);

const YES = ["true", "1", "yes", "ja"];
const NO = ["false", "0", "no", "nee"];
const FLAG = { yes: YES, no: NO };
const CANCELLED = ["cancelled", "canceled", "opgezegd", "geannuleerd"];
const FINISHED = ["done", "complete", "completed", "finished", "success", "voltooid", "klaar"];
const FAILED = ["failed", "failure", "error", "aborted", "mislukt", "fout"];
const HOSTNAME = ["hostname", "fqdn", "hostnaam"];
const STATE = ["power_state", "power_status", "power", "power.state", "power.status", "state", "status"];

export const READINGS = {
  "list.servers": list("servers", "servers", "vps", "vpses", "instances"),
  "list.images": list("images", "images", "besturingssystemen"),
  "list.backups": list("backups", "backups"),
  "list.sshKeys": list("SSH keys", "ssh_keys", "keys", "sshkeys"),
  "list.orders": list("orders", "orders", "bestellingen"),
  "list.certificates": list("certificates", "certificates", "packages", "pakketten"),
  "list.domains": list("domains", "domains"),
  "list.extensions": list("extensions", "extensions"),
  "list.contacts": list("contact profiles", "profiles", "contacts"),
  "list.nameservers": list("nameserver profiles", "nameservers"),
  "list.templates": list("DNS templates", "templates"),
  "list.paymentMethods": list("payment methods", "paymethods"),
  "list.invoices": list("invoices", "invoices"),
  "list.users": list("users", "users"),
  "list.tickets": list("tickets", "tickets"),
  "list.commissions": list("commissions", "commissions"),
  "list.payments": list("payments", "payments"),

  "paging.pages": fact("the number of pages", paging(["total_pages", "last_page", "page_count", "pages"])),
  "paging.total": fact("the number of rows", paging(["total", "total_count"])),
  "paging.more": fact("whether a page follows", paging(["has_more"], FLAG)),

  "serverRow.id": fact("a server's id", server(["vps_id", "id", "server_id", "instance_id"])),
  "serverRow.hostname": fact("a server's hostname", server(HOSTNAME)),

  "server.hostname": fact("a server's hostname", server(HOSTNAME)),
  "server.addresses": fact(
    "a server's addresses",
    network(["ip_addresses[]", "ips[]", "ipv4[]", "ipv6[]", "ip", "ip_address", "ipv4_address", "ipv6_address"]),
    { paths: ["network.interfaces[]", "network.addresses[]"] },
  ),
  // "Active" is left out, as it is also what a server that is paid for is called.
  "server.power": fact(
    "a server's power state",
    server([...STATE, "stroom"], {
      running: ["running", "started", "online", "on", "up", "powered on", "aan", "gestart", "draait"],
      stopped: ["stopped", "offline", "off", "down", "shut off", "shut down", "halted", "powered off"].concat([
        "gestopt",
        "uit",
        "uitgeschakeld",
      ]),
    }),
    server(["running", "is_running"], { running: YES, stopped: NO }),
  ),
  "server.status": fact("a server's status, for display", server(["status", "state", ...STATE.slice(0, -2)])),
  "server.cancelled": fact(
    "whether a server is cancelled",
    server(["cancelled", "canceled", "is_cancelled", "opgezegd"], FLAG),
    server(["status", "state"], { yes: [...CANCELLED, "pending cancellation", "cancellation pending"] }),
    server(["cancel_date", "cancellation_date", "cancelled_at", "opzegdatum"], { yes: ["<date>"], no: ["<empty>"] }),
  ),
  "server.renewalDate": fact(
    "the end of a server's billing period",
    server(["renewal_date", "next_due_date", "end_date", "verlengdatum", "einddatum"]),
  ),
  "server.productId": fact("a server's product", server(["product_id", "product.product_id", "product.id"])),
  "server.image": fact(
    "a server's image",
    server(["image_slug", "image", "image.slug", "image.name", "image.id", "image_id"]),
    server(["os", "os.slug", "os.name", "os.label", "os.id"]),
  ),
  "server.locked": fact("whether a server is locked", server(["vps_locked"], FLAG)),
  "server.tasks": fact("a server's tasks", server(["tasks[]"])),
  "task.state": fact("the state of a server's task", {
    paths: ["status", "state"],
    words: { over: [...FINISHED, ...FAILED] },
  }),
  "task.failed": fact("whether a server's task has failed", { paths: ["status", "state"], words: { yes: FAILED } }),
  "address.ip": fact("the IP address in one of a server's addresses", { paths: [".", "ip", "address", "ip_address"] }),
  "address.reverse": fact("an address's reverse DNS name", { paths: ["reverse", "reverse_dns", "rdns", "ptr"] }),

  "image.id": fact("an image's id", image(["image_id", "id", "os_id", LIST_KEY])),
  "image.slug": fact("an image's slug", image(["slug", "image_slug", "code"])),
  "image.name": fact("an image's name, for display", image(["name", "label", "title", "naam"])),
  "backup.key": fact("a backup's key", { paths: ["key"] }),
  "backup.state": fact("whether a backup has finished", {
    paths: ["status", "state"],
    words: {
      finished: [...FINISHED, "available", "ready", "ok"],
      running: ["running", "pending", "queued", "creating", "processing", "in progress", "bezig"],
      failed: [...FAILED, ...CANCELLED],
    },
  }),

  "newPassword.text": fact("the password after a reset or in rescue mode", {
    within: ["details"],
    paths: ["password", "root_password", "new_password", "rescue_password", "wachtwoord"],
  }),
  "sshKey.id": fact("an SSH key's id", { paths: ["ssh_key_id", "id", "key_id", LIST_KEY] }),
  "sshKey.name": fact("an SSH key's name", { paths: ["name", "label", "title", "naam"] }),
  "sshKey.publicKey": fact("an SSH key's public key", { paths: ["public_key", "key", "ssh_key", "pub_key"] }),

  "placedOrder.id": fact("the id of a new order", { paths: ["order_id", "order.order_id", "order.id"] }),
  "orderRow.id": fact("an order's id", order(["order_id", "id"])),
  "order.status": fact(
    "an order's status",
    order(["status", "state", "order_status"], {
      open: ["open", "new", "pending", "processing", "in progress", "in behandeling"],
      done: ["complete", "completed", "done", "finished", "processed", "delivered", "closed"].concat([
        "voltooid",
        "verwerkt",
        "afgerond",
        "geleverd",
      ]),
      failed: ["failed", "failure", "error", "cancelled", "canceled", "rejected", "declined"].concat([
        "mislukt",
        "fout",
        "geannuleerd",
        "afgewezen",
      ]),
    }),
  ),
  "order.errors": fact("an order's errors", orderItem(["errors", "error", "error_message", "fouten", "foutmelding"])),
  "order.kinds": fact(
    "what an order is for",
    orderItem(["type", "kind", "product_type", "service_type", "soort"], {
      vps: ["vps", "server", "cloud server", "virtual server"],
      certificate: ["ssl", "certificate", "ssl certificate", "certificaat"],
      domain: ["domain", "domain name", "domain registration", "domain transfer", "domein", "domeinnaam"],
      hosting: ["hosting", "web hosting"],
    }),
  ),
  "order.names": fact("the names in an order", orderItem([...HOSTNAME, "domain", "domain_name", "domein"])),

  "certificateRow.id": fact("a certificate's id", {
    within: ["certificate", "package"],
    paths: ["id", "certificate_id", "package_id"],
  }),

  "invoiceRow.number": fact("an invoice's number", { paths: ["invoice_nr", "invoice_number", "factuurnummer"] }),
  "invoiceRow.paid": fact(
    "whether an invoice is paid",
    { paths: ["paid"], words: FLAG },
    { paths: ["payment_status"], words: { yes: ["paid", "betaald"], no: ["open", "unpaid", "onbetaald"] } },
  ),

  "caller.ip": fact("the caller's address", { paths: ["ip", "ip_address", "remote_ip"] }),
  "caller.customerNumber": fact("the customer number", {
    paths: ["customer_number", "customer_nr", "klantnummer", "customer.number"],
  }),
  "caller.customerId": fact("the customer id, used when there is no number", {
    paths: ["customer_id", "customer", "customer.id"],
  }),

  "availability.status": fact("whether a domain is free", {
    paths: ["status"],
    words: { free: ["available", "free"] },
  }),
  "domain.authCode": fact("the auth code", { paths: ["auth_code"] }),
  "zone.text": fact("the zone text", { paths: ["zone"] }),
  "newContact.id": fact("the id of a new contact profile", { paths: ["id"] }),
  "nameserverRow.default": fact("whether a nameserver profile is the default", {
    paths: ["default", "is_default"],
    words: FLAG,
  }),
  "template.records": fact("a template's records", { within: ["template"], paths: ["records"] }),
  "profile.fields": fact("the object with the account's profile", { paths: [".", "profile", "account"] }),
} satisfies Record<string, Reading>;

export type ReadingName = keyof typeof READINGS;
export type ListFact = Extract<ReadingName, `list.${string}`>;
export const FACTS = Object.keys(READINGS) as ReadingName[];

/** All words that the table has for a fact, by meaning. */
export function wordsOf(name: ReadingName): Words {
  const all: Words = {};
  for (const { words = {} } of READINGS[name].sources)
    for (const [meaning, some] of Object.entries(words)) all[meaning] = [...(all[meaning] ?? []), ...some];
  return all;
}

/** Its paths lead to a list as a whole, and not to the items. */
export const isList = (fact: ReadingName): boolean => fact.startsWith("list.") || fact === "template.records";
