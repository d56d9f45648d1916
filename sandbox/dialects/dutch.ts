// Dutch words, bare arrays and maps by id. An order says nothing of what it is for, and answers 404 once finished.
import { IMAGES } from "../catalogue";
import { SandboxOrder } from "../objects";
import { refuse } from "../routing";
import { Dialect, taskDetails } from "./dialect";

const order = ({ id, state, error }: SandboxOrder) => ({
  id,
  status: state === "failed" ? "Mislukt" : "In behandeling",
  regels: [{ cart_id: id, foutmelding: error ?? "" }],
});

export const dutch: Dialect = {
  servers: (_, servers) => servers.map(({ id, hostname }) => ({ vps_id: id, hostnaam: hostname })),
  server: (_, server) => ({
    vps_id: server.id,
    hostnaam: server.hostname,
    status: server.cancelled ? "Opgezegd" : server.running ? "Actief" : "Gestopt",
    stroom: server.running ? "aan" : "uit",
    ipv4: server.addresses.map(({ ip }) => ip).filter((ip) => !ip.includes(":")),
    ipv6: server.addresses.map(({ ip }) => ip).find((ip) => ip.includes(":")),
    details: taskDetails(server),
  }),
  images: () => ({
    besturingssystemen: Object.fromEntries(IMAGES.map(({ id, slug, name }) => [id, { code: slug, naam: name }])),
  }),
  orders: (_, orders) => ({ bestellingen: orders.map(order) }),
  order: (found) => (found.state === "done" ? refuse("Bestelling niet gevonden", 404) : order(found)),
  certificates: (_, certificates) => ({
    pakketten: certificates.map(({ id, request }) => ({ package_id: id, requested: request ? 1 : 0 })),
  }),
};
