import { Command } from "commander";
import { MijnHostClient } from "../provider/api/client";
import { CertificateProduct, VpsCatalogue, VpsImage, VpsSoftware } from "../provider/api/types";
import { money } from "../provider/orders/prices";
import { messageOf, MijnHostError } from "../provider/shared/errors";
import { Cell, print, printableJson, table } from "./terminal";

interface Catalogue {
  vps?: VpsCatalogue;
  images?: VpsImage[];
  certificates?: CertificateProduct[];
}

const offers = (title: string, head: string[], rows: Cell[][]) =>
  `${title}\n${rows.length > 0 ? table(head, rows) : "None is on offer."}`;

function softwareRows(software: VpsSoftware): Cell[][] {
  const { id, name, price, unmanagedPrice, compatibleImages, compatibleProductIds, storagePrice } = software;
  const unmanaged = unmanagedPrice === undefined ? "" : ` (${money(unmanagedPrice)} unmanaged)`;
  const products = compatibleProductIds?.join(", ") ?? "all";
  return [
    [id, name, money(price) + unmanaged, products, compatibleImages.join(", ")],
    ...software.storageQuantities.map((quantity) => [
      "",
      `  backupStorage: ${quantity}`,
      storagePrice === undefined ? "not given" : money(quantity * storagePrice),
      "",
      "",
    ]),
  ];
}

const vpsTables = (vps: VpsCatalogue) => [
  offers(
    "Servers (product)",
    ["Id", "Name", "Cores", "RAM", "Disk", "IPv4", "Snapshots", "Traffic", "Managed", "Per month"],
    vps.products.map(({ productId, name, cores, ram, disk, ipv4, snapshots, traffic, managed, price, offerPrice }) => [
      ...[productId, name, cores, ram, disk, ipv4, snapshots, traffic],
      managed ? "yes" : "no",
      offerPrice === undefined ? money(price) : `${money(offerPrice)} (normally ${money(price)})`,
    ]),
  ),
  offers(
    "Larger servers (customizations)",
    ["Key", "Step", "Largest total", "Per step, per month"],
    vps.customizations.map(({ key, step, unit, maxTotal, price }) => [key, `${step} ${unit}`, maxTotal, money(price)]),
  ),
  offers(
    "Software (extraSoftware)",
    ["Id", "Name", "Per month", "Products", "Images"],
    vps.extraSoftware.flatMap(softwareRows),
  ),
  offers(
    "Network (uplinkSpeed, ddosProtection)",
    ["Input", "Id", "Name", "Per month"],
    (["uplinkSpeed", "ddosProtection"] as const).flatMap((input) =>
      vps[input].map(({ id, name, price }) => [input, id, name, money(price)]),
    ),
  ),
];

const imageTable = (images: VpsImage[]) =>
  offers(
    "Images (image)",
    ["Id", "Slug", "Name"],
    images.map(({ id, slug, name }) => [id, slug, name]),
  );

const certificateTable = (products: CertificateProduct[]) =>
  offers(
    "Certificates (product)",
    ["Id", "Name", "Period", "Per period", "Durations"],
    products.map(({ productId, name, durationType, price, durationOptions }) => [
      ...[productId, name, durationType],
      money(price),
      durationOptions.join(", "),
    ]),
  );

function asText({ vps, images, certificates }: Catalogue): string {
  return [
    ...(vps ? vpsTables(vps) : []),
    ...(images ? [imageTable(images)] : []),
    ...(certificates ? [certificateTable(certificates)] : []),
    "Prices are without VAT. An input takes the id, the name or the slug.",
  ].join("\n\n");
}

async function showCatalogue({ json }: { json?: boolean }): Promise<void> {
  const api = new MijnHostClient({ readOnly: true });
  // A key may lack the right to one part, and the image list is undescribed. The other parts are still of use.
  const failures: string[] = [];
  const part = <T>(name: string, read: Promise<T>) =>
    read.catch((error: unknown) => void failures.push(`The ${name} cannot be listed. ${messageOf(error)}`));
  const [vps, images, certificates] = await Promise.all([
    part("servers", api.vps.products()),
    part("images", api.vps.images()),
    part("certificates", api.certificates.products()),
  ]);
  if (!vps && !images && !certificates) throw new MijnHostError(failures[0]);
  const catalogue = { vps, images, certificates };
  print(json ? printableJson(catalogue) : asText(catalogue));
  if (failures.length > 0) throw new MijnHostError(failures.join("\n"));
}

export function define(command: Command): void {
  command.option("--json", "Print JSON, with the field names of the data sources.").action(showCatalogue);
}
