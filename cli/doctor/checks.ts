// The assumptions that a read can settle, by their names in docs/api-assumptions.md.
import { MijnHostClient } from "../../provider/api/client";
import { ignoring, isApiError } from "../../provider/api/errors";
import { ReadingName } from "../../provider/api/readings/table";
import { givesNoKeys } from "../../provider/api/ssh-keys";
import { countsYears } from "../../provider/orders/prices";
import { isDead, isIssued, publicKeyOf } from "../../provider/x509/certificate";

/** A finding's text is fixed here and never holds a value from the account. */
export interface Finding {
  verdict: "ok" | "open" | "MISMATCH";
  text?: string;
}

const OK: Finding = { verdict: "ok" };
const open = (text: string): Finding => ({ verdict: "open", text });
const expected = (missing: string[], advice: string[] = []): Finding =>
  missing.length > 0 ? { verdict: "MISMATCH", text: [`Expected ${missing.join(", and ")}.`, ...advice].join(" ") } : OK;
const lacking = (parts: Record<string, unknown>) => expected(Object.keys(parts).filter((name) => !parts[name]));

type Need = [fact: ReadingName, found: unknown, what: string, withoutIt: string];

/** For facts that the user can waive, by an entry without paths. */
function lackingFacts(api: MijnHostClient, needs: Need[]): Finding {
  const { map } = api.transport.reader.readings;
  const unmet = needs.filter(([fact, found]) => !found && map[fact]?.paths?.length !== 0);
  const missing = unmet.map(([, , what]) => what);
  const waivers = unmet.map(
    ([fact, , , withoutIt]) => `If no key holds ${fact}, give it the entry []; then ${withoutIt}.`,
  );
  return expected(missing, waivers);
}

const listed = (rows: unknown[], what: string) =>
  rows.length > 0 ? OK : open(`The account has no ${what}, so only the empty list was seen.`);

async function onFirst<T>(rows: T[], what: string, check: (row: T) => Promise<Finding>): Promise<Finding> {
  return rows[0] === undefined ? open(`The account has no ${what} to look at.`) : check(rows[0]);
}

async function denial(request: Promise<unknown>): Promise<string | undefined> {
  return request.then(
    () => undefined,
    (error: unknown) => {
      if (isApiError(error, "not-found", "rejected")) return error.kind;
      throw error;
    },
  );
}

export const CHECKS: Record<string, (api: MijnHostClient) => Promise<Finding>> = {
  async whoami(api) {
    const caller = await api.account.whoami().catch(ignoring("rejected", "not-found"));
    return caller?.customerNumber
      ? OK
      : open("No customer number was found, so a key for another account cannot be told from yours.");
  },

  "vps-catalogue": async (api) => lacking({ "at least one product": (await api.vps.products()).products.length }),

  async "vps-images"(api) {
    const images = await api.vps.images();
    return lacking({
      "at least one image": images.length,
      "a slug or name for each image": images.every(({ slug, name }) => slug ?? name),
    });
  },

  "vps-list": async (api) => listed(await api.vps.list(), "server"),

  "vps-details": async (api) =>
    onFirst(await api.vps.list(), "server", async ({ vpsId, hostname }) => {
      const server = await api.vps.get(vpsId);
      return lackingFacts(api, [
        ["server.hostname", server.hostname === hostname, "the list's hostname", "a renamed server goes unnoticed"],
        ["server.addresses", server.addresses.length, "an address", "ipv4Address and ipv6Address stay empty"],
        [
          "server.power",
          server.powerState ?? server.cancelled,
          "a known power state",
          "a stopped server goes unnoticed",
        ],
      ]);
    }),

  "ssh-keys": (api) =>
    api.sshKeys.list().then(
      (keys) => listed(keys, "SSH key"),
      (error: unknown) => {
        if (!givesNoKeys(error)) throw error;
        return open(
          "The guessed path gives no list of keys. Only SshKey and getSshKeys need it. To try another, set MIJNHOST_SSH_KEYS_PATH.",
        );
      },
    ),

  "order-list": async (api) => listed(await api.orders.list(), "open order"),

  "order-details": async (api) =>
    onFirst(await api.orders.list(), "open order", async ({ orderId }) =>
      lacking({ "a status": (await api.orders.get(orderId)).status }),
    ),

  async "certificate-products"(api) {
    const products = await api.certificates.products();
    return lacking({
      "at least one product": products.length,
      "durations in years": products.every(({ durationType }) => countsYears(durationType)),
    });
  },

  "certificate-list": async (api) => listed(await api.certificates.ids(), "certificate"),

  "certificate-details": async (api) =>
    onFirst(await api.certificates.ids(), "certificate", async (id) => {
      const found = await api.certificates.get(id);
      const known =
        !found.requested ||
        isDead(found) ||
        (isIssued(found) ? publicKeyOf(found.certificatePem) : found.certificateStatus === "REQ");
      return lacking({ "the list's id": found.certificateId === id, "a certificate, or the status REQ": known });
    }),

  "domain-list": async (api) => listed(await api.domains.list(), "domain"),

  "domain-details": async (api) =>
    onFirst(await api.domains.list(), "domain", async ({ domain }) => {
      const { status, renewalDate } = await api.domains.get(domain);
      return lacking({
        "a known status": /^(active|cancel|failed|incoming|not finished|pending)/i.test(status),
        "a readable renewal date": Date.parse(renewalDate ?? "2000-01-01"),
      });
    }),

  async "zone-records"(api) {
    for (const { domain } of (await api.domains.list()).slice(0, 10)) {
      const rows = (await api.dns.records(domain).catch(ignoring("dns-elsewhere"))) ?? [];
      if (rows.length === 0) continue;
      return lacking({
        "no SOA among the records": rows.every(({ type }) => type !== "SOA"),
        "the priority inside each MX value": rows.every(({ type, value }) => type !== "MX" || /^\d+\s/.test(value)),
      });
    }
    return open("None of the first ten domains has a record here.");
  },

  extensions: async (api) =>
    lacking({
      "a price for .nl": (await api.domains.extensions("nl")).some(
        ({ extension, registerPrice }) => /^\.?nl$/i.test(extension) && registerPrice !== undefined,
      ),
    }),

  "contact-profiles": async (api) =>
    onFirst(await api.contacts.list(), "contact profile", async ({ profileId, alias }) =>
      lacking({ "the list's alias": (await api.contacts.get(profileId)).alias === alias }),
    ),

  "nameserver-profiles": async (api) => listed(await api.nameservers.list(), "nameserver profile"),

  "dns-templates": async (api) =>
    onFirst(await api.templates.list(), "DNS template", async ({ templateId }) =>
      lacking({ "its records": await api.templates.find(templateId) }),
    ),

  "not-found": async (api) =>
    lacking({
      "a known denial for a certificate that is not ours": (await denial(api.certificates.get("1"))) === "not-found",
      "a known denial for a domain that is not ours":
        (await denial(api.domains.get("not-in-this-account.example"))) === "not-found",
      "a refusal for a server that is not ours": await denial(api.vps.get("1")),
    }),
};
