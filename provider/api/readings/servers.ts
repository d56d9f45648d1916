import { isIP } from "node:net";
import { UnrecognisedResponse } from "../errors";
import { asciiName } from "../names";
import { asText, isObject } from "../json";
import { VpsAddress, VpsImage, VpsInstance, VpsSummary } from "../types";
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

export const readSummary = (reader: Reader, row: unknown): VpsSummary => ({
  vpsId: reader.required("serverRow.id", row, asText),
  hostname: reader.required("serverRow.hostname", row, asName),
});

export const readImage = (reader: Reader, row: unknown): VpsImage => ({
  id: reader.required("image.id", row, asText),
  slug: reader.optional("image.slug", row, asText),
  name: reader.all("image.name", row, asText)[0]?.value,
});

function readAddress(reader: Reader, entry: unknown): VpsAddress | undefined {
  if (!isObject(entry) && asAddress(entry) === undefined) return undefined;
  const ip = reader.optional("address.ip", entry, asAddress);
  if (ip === undefined) return undefined;
  // A blank name is stated, and so differs from one that the answer does not give.
  const reverse = reader.optional("address.reverse", entry, (name) =>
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

function readAddresses(reader: Reader, details: unknown): VpsAddress[] {
  const found = reader.all("server.addresses", details, (entry) => readAddress(reader, entry));
  const conflict = strangers(found);
  if (conflict) reader.distrust("server.addresses", details, conflict);
  const addresses = new Map<string, VpsAddress>();
  for (const { value } of conflict ? [] : found)
    if (addresses.get(value.ip)?.reverse === undefined) addresses.set(value.ip, value);
  return [...addresses.values()];
}

function hasRunningTask(reader: Reader, details: unknown): boolean {
  const isTask = (task: unknown) => (isObject(task) ? Object.keys(task).length > 0 : typeof task === "string" && task);
  return reader
    .all("server.tasks", details, (task) => (isTask(task) ? task : undefined))
    .some(({ value }) => reader.meaning("task.state", value) !== "over");
}

export function readInstance(shared: Reader, vpsId: string, details: unknown): VpsInstance {
  if (!isObject(details) || Object.keys(details).length === 0)
    throw new UnrecognisedResponse("a server", outline(details));
  const warnings: string[] = [];
  const reader = shared.noting(warnings);
  const hostname = reader.optional("server.hostname", details, asName);
  const addresses = readAddresses(reader, details);
  const powerState = reader.meaning("server.power", details) as VpsInstance["powerState"];
  return {
    vpsId,
    hostname,
    status: reader.all("server.status", details, asText)[0]?.value ?? powerState,
    powerState,
    productId: reader.optional("server.productId", details, asText),
    image: reader.all("server.image", details, asText).map(({ value }) => value),
    addresses,
    busy: reader.flag("server.locked", details) ?? hasRunningTask(reader, details),
    cancelled: reader.flag("server.cancelled", details),
    keys: outline(details).map(reader.redact),
    warnings,
  };
}
