// Gets a folder that holds Debian 12 with sshd, as a new server does. It needs root and debootstrap.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { TOOLS } = require("./pulumi-cli");

const FOLDER = path.join(TOOLS, "debian-12");

function ensureDebian() {
  if (fs.existsSync(FOLDER)) return FOLDER;
  console.log("Installing Debian 12 in a folder. This takes about two minutes, once.");
  const partial = `${FOLDER}.partial`;
  const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  const inside = (script) => run("chroot", partial, "sh", "-ec", script);
  fs.rmSync(partial, { recursive: true, force: true });
  fs.mkdirSync(partial, { recursive: true });
  // In namespaces of its own, debootstrap can leave no mount or process behind.
  const install = ["debootstrap", "--variant=minbase", "--include=openssh-server,apt-utils", "bookworm", partial];
  run("unshare", "--mount", "--pid", "--fork", ...install);
  fs.copyFileSync("/etc/hosts", path.join(partial, "etc/hosts"));
  // The tests have no network, so nginx is put in a repository inside the folder. It is not installed.
  inside(`apt-get clean && apt-get update -qq && apt-get install -qq -y --download-only nginx
    mkdir /srv/packages && cd /srv/packages && mv /var/cache/apt/archives/*.deb . && apt-ftparchive packages . > Packages
    echo "deb [trusted=yes] file:/srv/packages ./" > /etc/apt/sources.list
    rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /etc/ssh/ssh_host_* /usr/share/doc /usr/share/locale /usr/share/man/*/*`);
  fs.renameSync(partial, FOLDER);
  return FOLDER;
}

module.exports = { ensureDebian };
