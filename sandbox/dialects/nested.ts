// Wrapped camelCase, numbers as strings, and pages of two. An order names no host, and answers 400 once finished.
import { IMAGES } from "../catalogue";
import { SandboxOrder } from "../objects";
import { paged, refuse, success } from "../routing";
import { Dialect, imageOf, periodEnd, taskDetails } from "./dialect";

const PAGE_SIZE = 2;

const order = ({ id, state, kind, error }: SandboxOrder) => ({
  order: {
    id: String(id),
    state: state === "failed" ? "REJECTED" : "PROCESSING",
    cart: [
      {
        cartId: String(id),
        serviceType: { vps: "Cloud server", certificate: "SSL", domain: "Domain name" }[kind],
        error: error ? { message: error } : null,
      },
    ],
  },
});

export const nested: Dialect = {
  servers: (call, servers) =>
    paged(
      call,
      "items",
      servers.map(({ id, hostname }) => ({ server: { serverId: String(id), fqdn: hostname.toUpperCase() } })),
      PAGE_SIZE,
    ),
  server: (_, server) =>
    success({
      details: taskDetails(server),
      data: {
        server: {
          serverId: String(server.id),
          fqdn: `${server.hostname}.`,
          power: { state: server.running ? "ONLINE" : "OFFLINE" },
          cancelDate: server.cancelled ? "2099-01-01" : null,
          nextDueDate: `${periodEnd()}T00:00:00Z`,
          product: { id: String(server.productId) },
          os: { id: String(server.imageId), label: imageOf(server)?.name },
        },
        network: {
          gateway: "203.0.113.254",
          interfaces: server.addresses.map(({ ip, reverse }) => ({
            address: `${ip}/${ip.includes(":") ? 64 : 24}`,
            ptr: reverse && `${reverse}.`,
          })),
        },
      },
    }),
  images: (call) =>
    paged(
      call,
      "items",
      IMAGES.map(({ id, slug, name }) => ({ image: { imageId: String(id), slug, label: name } })),
      PAGE_SIZE,
    ),
  orders: (call, orders) => paged(call, "items", orders.map(order), PAGE_SIZE),
  order: (found) => (found.state === "done" ? refuse("Order not found or already processed") : order(found)),
  certificates: (call, certificates) =>
    paged(
      call,
      "items",
      certificates.map(({ id, request }) => ({
        certificate: { certificateId: String(id), requested: request ? "1" : "0" },
      })),
      PAGE_SIZE,
    ),
};
