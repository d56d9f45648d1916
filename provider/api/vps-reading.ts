// Our reading of the undescribed VPS responses.
import { isIP } from "node:net";
import { asciiName } from "./names";
import { asFlag, asText, foldKey, isObject, Json, leaves, need, outline, pick, pickText, unwrap } from "./tolerant";
import { VpsAddress, VpsImage, VpsInstance, VpsSummary } from "./types";

const WRAPPERS = ["vps", "server", "instance", "details", "info", "specs", "attributes"];
const RUNNING = /^(running|started|online|on|up|active|actief|aan|gestart|draait)$/i;
const STOPPED = /^(stopped|offline|off|down|shut ?(off|down)|halted|powered.?off|gestopt|uit|uitgeschakeld)$/i;
const CANCELLED = /cancel|opgezegd|geannuleerd/i;
const DONE = /^(done|complete|finished|success|failed|voltooid|klaar|mislukt)/i;
const NOT_OURS = /gateway|netmask|mask|subnet|nameserver|resolver|dns|vnc|console|node|hypervisor|broadcast/;

function readHostname(row: unknown): string | undefined {
  const stated = pickText(row, "hostname", "fqdn", "hostnaam");
  // A plain "name" may be a label or the product, so it counts only when it looks like a host name.
  const loose = pickText(row, "name", "server_name", "host", "domain", "naam");
  const hostname = stated ?? (loose && /^\S+\.\S+$/.test(loose) ? loose : undefined);
  return hostname && asciiName(hostname);
}

export function readSummary(raw: unknown): VpsSummary {
  const row = unwrap(raw, WRAPPERS);
  return {
    vpsId: need(pickText(row, "vps_id", "id", "server_id", "instance_id"), "a server's id", raw),
    hostname: need(readHostname(row), "a server's hostname", raw),
  };
}

export function readImage(raw: unknown): VpsImage {
  const row = unwrap(raw, ["image", "attributes"]);
  return {
    id: need(pickText(row, "image_id", "id", "os_id"), "an image's id", raw),
    slug: pickText(row, "slug", "image_slug", "code"),
    name: pickText(row, "name", "label", "title", "naam", "description"),
  };
}

function readAddresses(value: unknown): VpsAddress[] {
  if (Array.isArray(value)) return value.flatMap(readAddresses);
  if (!isObject(value)) {
    const ip = asText(value)?.replace(/\/\d+$/, "");
    return ip && isIP(ip) ? [{ ip }] : [];
  }
  const stated = pick(value, "reverse", "reverse_dns", "rdns", "ptr");
  const reverse = typeof stated === "string" ? asciiName(stated) : undefined;
  return Object.entries(value)
    .filter(([key]) => !NOT_OURS.test(foldKey(key)))
    .flatMap(([, item]) =>
      readAddresses(item).map((address) => (typeof item === "string" ? { ...address, reverse } : address)),
    );
}

const CANCEL_DATES = ["canceldate", "cancellationdate", "cancelledat", "opzegdatum"];

function readCancelled(row: Json, words: string[]): boolean | undefined {
  if (words.some((word) => CANCELLED.test(word))) return true;
  if (/[1-9]/.test(pickText(row, ...CANCEL_DATES) ?? "")) return true;
  const hasEmptyDate = Object.keys(row).some((key) => CANCEL_DATES.includes(foldKey(key)));
  return asFlag(pick(row, "cancelled", "canceled", "is_cancelled", "opgezegd")) ?? (hasEmptyDate ? false : undefined);
}

export function readInstance(vpsId: string, raw: unknown): VpsInstance {
  const row = unwrap(need(isObject(raw) && Object.keys(raw).length > 0 ? raw : undefined, "a server", raw), WRAPPERS);
  const words = ["power_state", "power_status", "power", "state", "status"].flatMap((key) =>
    leaves(pick(row, key)).map(({ text }) => text),
  );
  const power = words.find((word) => RUNNING.test(word) || STOPPED.test(word));
  const tasks = pick(row, "tasks");
  const addresses = new Map<string, VpsAddress>();
  for (const address of readAddresses(raw))
    if (addresses.get(address.ip)?.reverse === undefined) addresses.set(address.ip, address);
  return {
    vpsId,
    hostname: readHostname(row),
    status: pickText(row, "status", "state") ?? words[0],
    powerState: power === undefined ? undefined : RUNNING.test(power) ? "running" : "stopped",
    productId: pickText(row, "product_id") ?? pickText(pick(row, "product"), "product_id", "id"),
    image: ["image_slug", "image", "os", "image_id"].flatMap((key) => leaves(pick(row, key)).map(({ text }) => text)),
    addresses: [...addresses.values()],
    busy:
      asFlag(pick(row, "vps_locked", "locked")) ??
      (Array.isArray(tasks) && tasks.some((task) => !DONE.test(pickText(task, "status", "state") ?? ""))),
    cancelled: readCancelled(row, words),
    keys: outline(raw),
  };
}
