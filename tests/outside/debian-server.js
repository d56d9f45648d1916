// A Debian 12 with sshd in a folder, which stands for the sandbox's first server. It has no systemd.
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { ensureDebian } = require("../../scripts/lib/debian");

/** The first process stays, so that all others end with it. */
const BOOT = `
  read -r password
  mount -t proc proc /proc
  echo "root:$password" | chpasswd
  sed -i "s/^#PermitRootLogin.*/PermitRootLogin yes/" /etc/ssh/sshd_config
  ssh-keygen -A > /dev/null
  service ssh start > /dev/null
  echo up
  read -r never`;

class DebianServer {
  async stop() {
    if (this.child) await Promise.all([once(this.child, "close"), this.child.stdin.end()]);
    if (this.folder) fs.rmSync(this.folder, { recursive: true });
    this.child = this.folder = undefined;
  }

  /** An empty disk, new host keys and this password. */
  async install(password) {
    if (Object.keys(os.networkInterfaces()).join() !== "lo")
      throw new Error(
        "The server listens on every address, so it needs a network of its own. Run `npm run test:outside`.",
      );
    await this.stop();
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "mijnhost-debian-"));
    execFileSync("cp", ["-a", `${ensureDebian()}/.`, this.folder]);
    const inside = ["--mount", "--pid", "--kill-child", "chroot", this.folder, "sh", "-ec", BOOT];
    const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
    const child = (this.child = spawn("unshare", inside, { env, stdio: ["pipe", "pipe", "inherit"] }));
    child.stdin.write(`${password}\n`);
    const [said] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    if (String(said).trim() === "up") return;
    this.child = undefined;
    throw new Error("The Debian server did not start.");
  }
}

module.exports = { DebianServer };
