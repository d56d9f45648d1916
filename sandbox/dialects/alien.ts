// Keys that mean nothing, to show what happens when the provider's reading of the API is wrong.
import { IMAGES } from "../catalogue";
import { SandboxOrder } from "../objects";
import { Dialect } from "./dialect";

const order = ({ id, state }: SandboxOrder) => ({ ref: id, glow: state.length });

export const alien: Dialect = {
  servers: (_, servers) => ({ flock: servers.map(({ id, hostname }) => ({ ref: id, tag: hostname })) }),
  server: (_, { id, hostname, running }) => ({ ref: id, tag: hostname, glow: running ? 7 : 3 }),
  images: () => ({ flock: IMAGES.map(({ id, slug }) => ({ ref: id, tag: slug })) }),
  orders: (_, orders) => ({ flock: orders.map(order) }),
  order,
  certificates: (_, certificates) => ({ flock: certificates.map(({ id }) => ({ ref: id })) }),
};
