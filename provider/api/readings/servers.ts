import { isIP } from "node:net";
import { asText, isObject } from "../../shared/json";
import { UnrecognisedResponse } from "../errors";
import { asciiName } from "../names";
import { date } from "../shapes/decode";
import { VpsAddress, VpsBackup, VpsImage, VpsInstance, VpsSummary } from "../types";
import { outline } from "./paths";
import { Reader } from "./reader";

export function asName(value: unknown): string | undefined {
  return (typeof value === "string" && asciiName(value)) || undefined;
}

export function asAddress(value: unknown): string | undefined {
  const ip = asText(value)?.replace(/\/\d+$/, "");
  // A server that is still being set up may show the address that means "none".
  return ip && isIP(ip) && /[^0.:]/.test(ip) ? ip : undefined;
}

/** The network, if the text names the first address of one. No host has that address. */
function asNetwork(value: unknown): string | undefined {
  const [, ip = "", bits = isIP(ip) === 6 ? "64" : "32"] = /^(.*?)(?:\/(\d+))?$/.exec(asText(value) ?? "") ?? [];
  const [family, size] = isIP(ip) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  if (!asAddress(ip) || Number(bits) >= size - 1) return undefined;
  return bitsOf(ip, family).slice(Number(bits)).includes("1") ? undefined : `${ip}/${bits}`;
}

function bitsOf(ip: string, family: "ipv4" | "ipv6"): string {
  if (family === "ipv4")
    return ip
      .split(".")
      .map((part) => Number(part).toString(2).padStart(8, "0"))
      .join("");
  const [head = [], tail = []] = new URL(`http://[${ip.replace(/%.*/, "")}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return groups.map((group) => parseInt(group, 16).toString(2).padStart(16, "0")).join("");
}

function asDate(value: unknown): string | undefined {
  const day = date.safeParse(value).data;
  return day && /^[1-9]\d{3}-\d\d-\d\d$/.test(day) && Date.parse(day) ? day : undefined;
}

export const readSummary = (reader: Reader, row: unknown): VpsSummary => ({
  vpsId: reader.required("serverRow.id", row, asText),
  hostname: reader.required("serverRow.hostname", row, asName),
});

export const readImage = (reader: Reader, row: unknown): VpsImage => ({
  id: reader.required("image.id", row, asText),
  slug: reader.optional("image.slug", row, asText),
  name: reader.all("image.name", row, asText)[0]?.value,
});

export const readBackup = (reader: Reader, raw: unknown): VpsBackup => {
  const key = reader.required("backup.key", raw, asText);
  const states = reader.all("backup.state", raw, (word, meaning) => meaning ?? (asText(word) && "unknown"));
  // Of two keys that disagree, the worse one counts.
  const state = (["failed", "running", "unknown", "finished"] as const).find((each) =>
    states.some(({ value }) => value === each),
  );
  return state ? { key, state, raw } : { key, raw };
};

type Listed = VpsAddress & { network?: string };

function readAddress(reader: Reader, item: unknown): Listed | undefined {
  if (!isObject(item) && asAddress(item) === undefined) return undefined;
  const ip = reader.optional("address.ip", item, asAddress);
  if (ip === undefined) return undefined;
  const network = reader.optional("address.ip", item, asNetwork);
  if (network) return { ip, network };
  // A blank name is stated, and so differs from one that the answer does not give.
  const reverse = reader.optional("address.reverse", item, (name) =>
    typeof name === "string" ? asciiName(name) : undefined,
  );
  return reverse === undefined ? { ip } : { ip, reverse };
}

/** A main address may stand beside the list that holds it. Two paths with no address of a family in common disagree. */
function strangers(found: { path: string; value: VpsAddress }[]): [string, string] | undefined {
  for (const family of [4, 6]) {
    const byPath = new Map<string, Set<string>>();
    for (const { path, value } of found)
      if (isIP(value.ip) === family) byPath.set(path, (byPath.get(path) ?? new Set<string>()).add(value.ip));
    const [widest, ...others] = [...byPath].sort(([, a], [, b]) => b.size - a.size);
    const other = others.find(([, ips]) => ![...ips].some((ip) => widest?.[1].has(ip)));
    if (widest && other) return [widest[0], other[0]];
  }
  return undefined;
}

function readAddresses(reader: Reader, details: unknown): Listed[] {
  const found = reader.all("server.addresses", details, (item) => readAddress(reader, item));
  const conflict = strangers(found.filter(({ value }) => !value.network));
  if (conflict) reader.distrust("server.addresses", details, conflict);
  const addresses = new Map<string, Listed>();
  for (const { value } of conflict ? [] : found)
    if (addresses.get(value.ip)?.reverse === undefined) addresses.set(value.ip, value);
  return [...addresses.values()];
}

/** What a server's details show of its background work. */
export interface VpsTasks {
  locked?: boolean;
  open: number;
  failed: number;
}

function tasksIn(reader: Reader, details: unknown): unknown[] {
  const isTask = (task: unknown) => (isObject(task) ? Object.keys(task).length > 0 : typeof task === "string" && task);
  return reader.all("server.tasks", details, (task) => (isTask(task) ? task : undefined)).map(({ value }) => value);
}

const isOpen = (reader: Reader) => (task: unknown) => reader.meaning("task.state", task) !== "over";

export function readTasks(reader: Reader, details: unknown): VpsTasks {
  const tasks = tasksIn(reader, details);
  return {
    locked: reader.flag("server.locked", details),
    open: tasks.filter(isOpen(reader)).length,
    failed: tasks.filter((task) => reader.flag("task.failed", task)).length,
  };
}

export function readInstance(shared: Reader, vpsId: string, details: unknown): VpsInstance {
  if (!isObject(details) || Object.keys(details).length === 0)
    throw new UnrecognisedResponse("a server", outline(details));
  const warnings: string[] = [];
  const reader = shared.noting(warnings);
  const hostname = reader.optional("server.hostname", details, asName);
  const listed = readAddresses(reader, details);
  const networks = listed.flatMap(({ network }) => network ?? []);
  const powerState = reader.meaning("server.power", details) as VpsInstance["powerState"];
  return {
    vpsId,
    hostname,
    status: reader.all("server.status", details, asText)[0]?.value ?? powerState,
    powerState,
    productId: reader.optional("server.productId", details, asText),
    image: reader.all("server.image", details, asText).map(({ value }) => value),
    addresses: listed.filter(({ network }) => !network),
    ...(networks.length > 0 && { networks }),
    busy: reader.flag("server.locked", details) ?? tasksIn(reader, details).some(isOpen(reader)),
    cancelled: reader.flag("server.cancelled", details),
    renewalDate: reader.optional("server.renewalDate", details, asDate),
    keys: outline(details).map(reader.redact),
    warnings,
  };
}
