// The true facts among plausible decoys: the hypervisor's name and address, the billing status, the payment's errors.
import { IMAGES } from "../catalogue";
import { SandboxOrder, SandboxServer } from "../objects";
import { Dialect, imageOf, taskDetails } from "./dialect";

const NODE = { id: 7, hostname: "node7.decoy.example", ip: "198.51.100.7", status: "online" };

const summary = ({ id, hostname }: SandboxServer) => ({
  host: NODE.hostname,
  name: "label.decoy.example",
  service_id: id + 500_000,
  node: NODE,
  id,
  hostname,
  status: "active",
});

const order = ({ id, state, kind, name, error }: SandboxOrder) => ({
  customer: { id: 9, domain: "customer.decoy.example", type: "hosting" },
  payment: { status: "completed", errors: ["The first payment attempt was declined"] },
  order_id: id,
  status: { open: "pending", done: "completed", failed: "failed" }[state],
  items: [{ cart_id: id, category: "hosting", type: kind, domain: name, errors: error ? [error] : [] }],
});

export const misleading: Dialect = {
  servers: (_, servers) => ({ errors: [], nodes: [NODE], vps: servers.map(summary) }),
  server: (_, server) => ({
    host_ip: NODE.ip,
    last_login: { ip: "198.51.100.8", reverse: "visitor.decoy.example" },
    ...summary(server),
    power_state: server.running ? "running" : "stopped",
    backup: { status: "cancelled", ip: "198.51.100.9" },
    locked: true,
    cancellable: true,
    cancelled: server.cancelled,
    // Two keys that could each be the plan, and that disagree.
    product_id: 900,
    product: { id: server.productId },
    image: imageOf(server)?.slug,
    ip_addresses: server.addresses.map((address) => ({ router: "198.51.100.1", ...address })),
    details: taskDetails(server),
  }),
  images: () => ({ errors: [], images: IMAGES.map((image) => ({ family: { id: 9, slug: "decoy" }, ...image })) }),
  orders: (_, orders) => ({ errors: [], orders: orders.map(order) }),
  order,
  certificates: (_, certificates) => ({
    errors: [],
    certificates: certificates.map(({ id, productId }) => ({ product: { id: productId }, order_id: id + 1, id })),
  }),
};
