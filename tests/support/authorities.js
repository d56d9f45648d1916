// The two ACME authorities that the real CLI is run against. Each gives the `env` that points the provider at it, its
// `rootPem`, and `openWindow`, which asks for a certificate's renewal.
const { spawn } = require("node:child_process");
const { X509Certificate } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const https = require("node:https");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: delay } = require("node:timers/promises");
const axios = require("axios");
const { issue, makeRequest } = require("../../sandbox/authority");
const { ensurePebble } = require("../../scripts/lib/pebble");
const { startFront } = require("./authority-front");

const BAD_NONCES = 0.2;

const cleanUps = [];
afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()));

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** It validates through the sandbox's DNS. Its own TLS certificate is from the sandbox too. */
async function pebble(sandbox, { behindFront = false, badNonces = behindFront ? 0 : BAD_NONCES } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pebble-"));
  const saved = (name, text) => (fs.writeFileSync(path.join(folder, name), text), path.join(folder, name));
  const { csr, private_key } = await makeRequest({ CN: "localhost" }, 2048);
  const { certificate, intermediate, root } = await issue(csr, ["localhost"], Date.now() - 60_000, 1);
  const [port, managementPort] = [await freePort(), await freePort()];
  const config = {
    listenAddress: `127.0.0.1:${port}`,
    managementListenAddress: `127.0.0.1:${managementPort}`,
    certificate: saved("chain.pem", `${certificate}\n${intermediate}\n`),
    privateKey: saved("key.pem", private_key),
    retryAfter: { authz: 1, order: 1 },
    profiles: { classic: { description: "90 days", validityPeriod: 90 * 86_400 } },
  };
  const args = ["-config", saved("config.json", JSON.stringify({ pebble: config })), "-dnsserver", sandbox.dnsServer];
  const env = {
    PEBBLE_VA_NOSLEEP: "1",
    PEBBLE_WFE_NONCEREJECT: String(badNonces * 100),
    PEBBLE_AUTHZREUSE: "0",
    PEBBLE_ALTERNATE_ROOTS: "1",
  };
  const child = spawn(ensurePebble(), args, { env, stdio: ["ignore", "pipe", "ignore"] });
  let log = "";
  child.stdout.on("data", (text) => (log += text));
  const tls = { cert: `${certificate}\n${intermediate}\n`, key: private_key, ca: root };
  const front = behindFront ? await startFront(port, tls) : undefined;
  if (front) cleanUps.push(front.close);
  cleanUps.push(() => (child.kill(), fs.rmSync(folder, { recursive: true })));
  const management = axios.create({
    baseURL: `https://localhost:${managementPort}`,
    httpsAgent: new https.Agent({ ca: root }),
  });
  let rootPem;
  while (!rootPem && child.exitCode === null)
    rootPem = await management.get("/roots/0").then(
      ({ data }) => data,
      () => delay(50),
    );
  const past = { start: "2020-01-01T00:00:00Z", end: "2020-01-02T00:00:00Z" };
  return {
    env: {
      MIJNHOST_ACME_DIRECTORY: `https://localhost:${front?.port ?? port}/dir`,
      NODE_EXTRA_CA_CERTS: saved("root.pem", root),
    },
    rootPem,
    otherRootPem: (await management.get("/roots/1")).data,
    played: front?.played,
    requests: () => log.match(/ -> calling handler/g)?.length ?? 0,
    statusOf: async (pem) =>
      (await management.get(`/cert-status-by-serial/${new X509Certificate(pem).serialNumber}`)).data,
    openWindow: (pem) =>
      management.post("/set-renewal-info/", {
        Certificate: pem,
        ARIResponse: JSON.stringify({ suggestedWindow: past }),
      }),
  };
}

async function sandboxAuthority(sandbox) {
  sandbox.behaviour.acmeBadNonces = BAD_NONCES;
  return {
    env: {},
    rootPem: (await axios.get(new URL("root", sandbox.acmeDirectory).href)).data,
    openWindow: (pem) => (sandbox.acme.certificates.find(({ chainPem }) => chainPem.startsWith(pem)).windowOpensAt = 0),
  };
}

module.exports = { pebble, sandboxAuthority };
