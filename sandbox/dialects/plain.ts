// Flat snake_case, like the described responses. A finished order stays readable.
import { IMAGES } from "../catalogue";
import { SandboxOrder } from "../objects";
import { inListOrder, paged } from "../routing";
import { Dialect, imageOf, periodEnd, taskDetails } from "./dialect";

const order = ({ id, state, kind, name, error }: SandboxOrder) => ({
  order_id: id,
  status: { open: "pending", done: "completed", failed: "failed" }[state],
  items: [{ cart_id: id, type: kind, domain: name, errors: error ? [error] : [] }],
});

export const plain: Dialect = {
  servers: (_, servers) => ({ vps: servers.map(({ id, hostname }) => ({ id, hostname })) }),
  server: ({ behaviour }, server) => ({
    id: server.id,
    hostname: server.hostname,
    status: server.running ? "running" : "stopped",
    cancelled: server.cancelled,
    renewal_date: periodEnd(),
    product_id: server.productId,
    image: imageOf(server)?.slug,
    ip_addresses: inListOrder(behaviour, server.addresses),
    details: taskDetails(server),
  }),
  images: () => ({ images: IMAGES }),
  orders: (_, orders) => ({ orders: orders.map(order) }),
  order,
  certificates: (call, certificates) =>
    paged(
      call,
      "certificates",
      certificates.map(({ id, request }) => ({
        id,
        domain: request?.hostNames[0] ?? "",
        requested: request !== undefined,
      })),
    ),
};
