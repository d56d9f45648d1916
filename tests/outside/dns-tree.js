// A private, signed DNS tree on loopback: NSD for the root, a registry and the DNS hosts, and a validating Unbound.
// It needs root, as a resolver and the provider's default way of asking use port 53.
const { execFileSync, spawn, spawnSync } = require("node:child_process");
const { randomInt } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: delay } = require("node:timers/promises");
const { tempFolder } = require("../support/cli");

const HOST = "ns.hosting.example";
const running = new Set();
afterAll(() => running.forEach((child) => child.kill()));

class DnsTree {
  folder = tempFolder();
  #net = `127.53.${randomInt(1, 255)}`;
  /** `subHost` serves only a delegated subdomain, and refuses all else. */
  addresses = Object.fromEntries(
    ["root", "registry", "host", "subHost", "resolver"].map((role, n) => [role, `${this.#net}.${n + 1}`]),
  );
  #zones = { root: [], registry: [], host: [], subHost: [] };
  #delegations = new Map();
  #keys = new Map();
  #servers = new Map();

  #run(command, ...args) {
    return execFileSync(command, args, { cwd: this.folder, encoding: "utf8" }).trim();
  }

  #save(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text);
    return path.join(this.folder, name);
  }

  /** `line` is its DNSKEY record, as a DNS host would show it. */
  newKey(zone, flags = 257) {
    const base = this.#run("ldns-keygen", "-a", "ECDSAP256SHA256", ...(flags === 257 ? ["-k"] : []), zone);
    const line = fs.readFileSync(path.join(this.folder, `${base}.key`), "utf8").trim();
    return { base, line, tag: Number(base.split("+").at(-1)) };
  }

  dsOf(keyLine) {
    return this.#run("ldns-key2ds", "-n", "-f", "-2", this.#save("published.key", `${keyLine}\n`));
  }

  #writeZone(role, name, rows, signers) {
    const head = [`$ORIGIN ${name}`, "$TTL 300", `@ SOA ${HOST}. hostmaster.hosting.example. 1 3600 600 604800 300`];
    const file = this.#save(`${role}-${name}zone`, `${[...head, ...rows].join("\n")}\n`);
    if (signers.length > 0) this.#run("ldns-signzone", "-f", file, file, ...signers.map(({ base }) => base));
    this.#zones[role] = [...this.#zones[role].filter((zone) => zone.name !== name), { name, file }];
  }

  /** A domain at the DNS host. `ds` is the key whose DS record the registry has, and `hosts` are the zone's own NS records. */
  addDomain(domain, { rows = [], signers = [], ds, hosts = [HOST] } = {}) {
    this.#writeZone("host", `${domain}.`, [...hosts.map((host) => `@ NS ${host}.`), "@ A 192.0.2.1", ...rows], signers);
    this.#delegations.set(domain, ds && this.dsOf(ds.line));
  }

  addSubdomain(name, rows, role = "subHost") {
    this.#writeZone(role, `${name}.`, rows, []);
  }

  #keyOf(zone) {
    if (!this.#keys.has(zone)) this.#keys.set(zone, this.newKey(zone));
    return this.#keys.get(zone);
  }

  #writeRegistry() {
    const { registry, host } = this.addresses;
    const delegations = [...this.#delegations].flatMap(([domain, ds]) => [`${domain}. NS ${HOST}.`, ds ?? ""]);
    const rows = ["@ NS ns.example.", `ns A ${registry}`, `${HOST}. A ${host}`, ...delegations];
    this.#writeZone("registry", "example.", rows, [this.#keyOf("example.")]);
  }

  async #serve(role, command, ...args) {
    const former = this.#servers.get(role);
    if (former) await Promise.all([once(former, "close"), former.kill()]);
    const child = spawn(command, args, { stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    child.stderr.on("data", (text) => (log += text));
    running.add(child);
    this.#servers.set(role, child);
    while (spawnSync("dig", [`@${this.addresses[role]}`, "+norec", "+time=1", "+tries=1", ".", "SOA"]).status !== 0) {
      await delay(50);
      if (child.exitCode !== null) throw new Error(`${command} did not start. It needs root.\n${log}`);
    }
  }

  #startNsd(role) {
    const unused = ["pidfile", "zonelistfile", "xfrdfile"].map((key) => `${key}: "${this.folder}/${role}.${key}"`);
    const zones = this.#zones[role].map(({ name, file }) => `zone:\nname: "${name}"\nzonefile: "${file}"`);
    const settings = [
      `ip-address: ${this.addresses[role]}`,
      'username: ""',
      'database: ""',
      "rrl-ratelimit: 0",
      `xfrdir: "${this.folder}"`,
    ];
    const config = ["server:", ...settings, ...unused, "remote-control:\ncontrol-enable: no", ...zones, ""].join("\n");
    return this.#serve(role, "nsd", "-d", "-c", this.#save(`${role}.conf`, config));
  }

  /** It starts with an empty cache. */
  #startUnbound() {
    const { root, resolver } = this.addresses;
    const config = `server:
      interface: ${resolver}
      username: ""
      chroot: ""
      pidfile: ""
      use-syslog: no
      do-ip6: no
      do-not-query-localhost: no
      outgoing-interface: ${resolver}
      root-hints: "${this.#save("hints", `. 3600 NS ns.root.\nns.root. 3600 A ${root}\n`)}"
      trust-anchor-file: "${this.#save("anchor", `${this.dsOf(this.#keyOf(".").line)}\n`)}"\n`;
    return this.#serve("resolver", "unbound", "-d", "-c", this.#save("unbound.conf", config));
  }

  async start() {
    const { root, registry, host } = this.addresses;
    this.addDomain("hosting.example", { rows: [`ns A ${host}`] });
    const top = ["example. NS ns.example.", `ns.example. A ${registry}`, this.dsOf(this.#keyOf("example.").line)];
    this.#writeZone("root", ".", ["@ NS ns.root.", `ns.root. A ${root}`, ...top], [this.#keyOf(".")]);
    this.#writeRegistry();
    await Promise.all(Object.keys(this.#zones).map((role) => this.#startNsd(role)));
    await this.#startUnbound();
  }

  /** Does what a registry does with the key that the API was given, or with none. */
  async publish(domain, key) {
    this.#delegations.set(domain, key && this.dsOf(`${domain}. IN DNSKEY ${key.flags} 3 ${key.alg} ${key.pubKey}`));
    this.#writeRegistry();
    await this.#startNsd("registry");
    await this.#startUnbound();
  }

  dig(...args) {
    return this.#run("dig", `@${this.addresses.resolver}`, ...args);
  }

  /** What Unbound makes of the domain. */
  verdictOn(domain) {
    const answer = this.dig("+adflag", domain, "A");
    return !answer.includes("192.0.2.1") ? "down" : /flags:[^;]* ad/.test(answer) ? "secure" : "insecure";
  }
}

module.exports = { DnsTree, HOST };
