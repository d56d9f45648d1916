// A server from ssh2, whose root is this user in a temporary folder. It runs commands in a real shell there.
const { spawn } = require("node:child_process");
const { generateKeyPairSync } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { Server, utils } = require("ssh2");
const { tempFolder } = require("./cli");

const servers = [];
afterAll(() => servers.forEach((server) => server.stop()));

function newKeyPair(comment = "") {
  const privateKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "sec1",
    format: "pem",
  });
  const parsed = utils.parseKey(privateKey);
  return { privateKey, publicKey: `${parsed.type} ${parsed.getPublicSSH().toString("base64")} ${comment}`.trim() };
}

class SshServer {
  home = tempFolder();
  hostKey = newKeyPair();
  takesPasswords = true;
  /** Every way in that was tried, and every command. */
  attempts = [];
  commands = [];
  #connections = new Set();

  /** `password` gives the root password as it is now. */
  constructor(password) {
    this.password = password;
    servers.push(this);
  }

  path(file) {
    return path.join(this.home, file);
  }

  read(file) {
    return fs.existsSync(this.path(file)) ? fs.readFileSync(this.path(file), "utf8") : "";
  }

  get keys() {
    return this.read(".ssh/authorized_keys").split("\n").filter(Boolean);
  }

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
  }

  #accepts({ method, username, password, key, blob, signature, hashAlgo }) {
    if (username !== "root") return false;
    if (method === "password") return this.takesPasswords && password === this.password();
    const line = method === "publickey" && this.keys.find((each) => each.includes(key.data.toString("base64")));
    return line && (!signature || utils.parseKey(line).verify(blob, signature, hashAlgo) === true);
  }

  #run(channel, command) {
    this.commands.push(command);
    // As under sshd, each command has a process group of its own.
    const child = spawn("sh", ["-c", command], {
      cwd: this.home,
      env: { HOME: this.home, PATH: process.env.PATH },
      detached: true,
    });
    channel.pipe(child.stdin.on("error", () => {}));
    child.stdout.pipe(channel, { end: false });
    child.stderr.pipe(channel.stderr, { end: false });
    child.on("exit", (code, signal) => channel.exit(code ?? signal.slice(3))).on("close", () => channel.end());
  }

  async start() {
    this.server = new Server({ hostKeys: [this.hostKey.privateKey] }, (connection) => {
      this.#connections.add(connection.on("error", () => {}).setNoDelay(true));
      connection.on("authentication", (attempt) => {
        this.attempts.push(attempt.method);
        return this.#accepts(attempt) ? attempt.accept() : attempt.reject();
      });
      connection.on("session", (accept) => accept().on("exec", (start, _, { command }) => this.#run(start(), command)));
    });
    await once(this.server.listen(this.port ?? 0, "127.0.0.1"), "listening");
    this.port = this.server.address().port;
    return this;
  }

  stop() {
    this.server?.close();
    for (const connection of this.#connections) connection.end();
  }

  /** A new host key, and with `wipes` an empty disk. */
  renew({ wipes = true } = {}) {
    this.stop();
    if (wipes) for (const entry of fs.readdirSync(this.home)) fs.rmSync(this.path(entry), { recursive: true });
    Object.assign(this, { hostKey: newKeyPair(), takesPasswords: true });
    return this.start();
  }
}

/** It stands for the sandbox's latest server, and every server that is ordered from now on has its address. */
function sshServerFor(sandbox) {
  sandbox.behaviour.serverAddresses = ["127.0.0.1"];
  return new SshServer(() => sandbox.account.servers.at(-1).rootPassword).start();
}

module.exports = { newKeyPair, sshServerFor };
