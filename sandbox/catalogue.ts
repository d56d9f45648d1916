// What the sandbox sells. The fields are the reference's; the names and prices are made up.
const plan = (product_id: number, name: string, cores: number, price: number, more = {}) => ({
  product_id,
  name,
  managed: false,
  cores,
  ram: cores * 2,
  disk: cores * 25,
  ipv4: 1,
  snapshots: 1,
  traffic: 5,
  price,
  offer_price: null as number | null,
  ...more,
});

export const VPS_PRODUCTS = [
  plan(11, "VPS S", 2, 10),
  plan(12, "VPS M", 4, 20, { offer_price: 15 }),
  plan(13, "Managed VPS", 4, 60, { managed: true }),
];

export const CUSTOMIZATIONS = [
  { key: "disk", product_id: 21, unit: "GB", step: 25, max_total: 500, price: 2 },
  { key: "cores", product_id: 22, unit: "core", step: 1, max_total: 16, price: 3 },
  { key: "ram", product_id: 23, unit: "GB", step: 2, max_total: 64, price: 2.5 },
  { key: "ipv4", product_id: 24, unit: "address", step: 1, max_total: 4, price: 1.5 },
  { key: "snapshots", product_id: 25, unit: "snapshot", step: 1, max_total: 5, price: 1 },
  { key: "traffic", product_id: 26, unit: "TB", step: 5, max_total: 50, price: 4 },
] as const;

export const IMAGES = [
  { id: 1, slug: "debian-12", name: "Debian 12" },
  { id: 2, slug: "ubuntu-24-04", name: "Ubuntu 24.04" },
  { id: 3, slug: "almalinux-9", name: "AlmaLinux 9" },
];

const software = (id: number, name: string, subcategory: string, price: number, more = {}) => ({
  id,
  name,
  subcategory,
  price,
  unmanaged_price: null as number | null,
  compatible_images: ["almalinux-9"],
  compatible_product_ids: null as number[] | null,
  storage_product_id: 0,
  storage_quantities: [] as number[],
  storage_price: 0,
  ...more,
});

export const SOFTWARE = [
  software(31, "Cloud OS licence", "os", 10, { unmanaged_price: 14 }),
  software(32, "Malware protection", "security", 8, { unmanaged_price: 12 }),
  software(33, "Control panel", "panel", 15, { compatible_product_ids: [12, 13] }),
  software(34, "Backup suite", "backup", 5, {
    compatible_images: IMAGES.map(({ slug }) => slug),
    storage_product_id: 35,
    storage_quantities: [50, 100, 250],
    storage_price: 0.05,
  }),
];

export const UPLINKS = [
  { id: 41, name: "1 Gbit", price: 0 },
  { id: 42, name: "10 Gbit", price: 12 },
];
export const DDOS_LEVELS = [
  { id: 51, name: "Basic", price: 0 },
  { id: 52, name: "Advanced", price: 9 },
];

export const CERTIFICATE_PRODUCTS = [
  { product_id: 61, name: "Domain SSL", price: "12.50", duration_type: "year", duration_options: [1, 2] },
  { product_id: 62, name: "Wildcard SSL", price: "79.00", duration_type: "year", duration_options: [1] },
];

export const EXTENSIONS = Object.entries({
  be: 7,
  com: 12,
  "co.uk": 9,
  de: 6,
  eu: 8,
  example: 5,
  net: 14,
  nl: 8.5,
  org: 13,
  test: 5,
}).map(([extension, price]) => ({
  extension,
  register_price: price.toFixed(2),
  renew_price: (price + 2).toFixed(2),
  transfer_price: (price - 1).toFixed(2),
}));

export const PREMIUM_PRICE = { currency: "EUR", register: 450, renew: 90 };
export const OWN_NAMESERVERS = ["ns1.mijn.host", "ns2.mijn.host", "ns3.mijn.host"];
