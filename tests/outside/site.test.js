// The project of `mijnhost init --free-certificate`, on a real Debian with sshd and nginx. Each test goes on from the one before.
const { execFileSync, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const path = require("node:path");
const { Session } = require("../../provider/ssh/session");
const { sandboxAuthority } = require("../support/authorities");
const { MIJNHOST, mijnhost, tempFolder } = require("../support/cli");
const { projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");
const { DebianServer } = require("./debian-server");

const ADDRESSES = ["127.0.0.1", "::1"];
const debian = new DebianServer();
let sandbox, authority, project, keyFile;

beforeAll(async () => {
  sandbox = await sandboxWith({ serverAddresses: ADDRESSES });
  authority = await sandboxAuthority(sandbox);
  sandbox.inject({ path: "/vps/order", onHit: ({ body }) => debian.install(body.root_password) });
  const folder = tempFolder();
  await mijnhost(sandbox, ["init", "--free-certificate", folder], { executable: MIJNHOST });
  fs.symlinkSync(path.join(__dirname, "../../node_modules"), path.join(folder, "node_modules"));
  keyFile = path.join(folder, "id_ed25519");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", keyFile]);
  const config = { domain: "example.com", sshPublicKey: fs.readFileSync(`${keyFile}.pub`, "utf8") };
  project = await projectFor(sandbox, { folder, config, env: { MIJNHOST_POLL_INTERVAL: "0.05" } });
});
afterAll(() => debian.stop());

async function get(client, host, options) {
  const [response] = await once(
    client.get({ host, headers: { host: "www.example.com" }, agent: false, ...options }),
    "response",
  );
  const served = response.socket.getPeerX509Certificate?.().toString();
  response.destroy();
  return { status: response.statusCode, location: response.headers.location, served };
}

/** The chain must verify, and be the authority's latest. */
async function expectServing() {
  const [certificatePem] = sandbox.acme.certificates.at(-1).chainPem.split(/(?<=END CERTIFICATE-----\n)/);
  for (const host of ADDRESSES) {
    expect(await get(https, host, { ca: authority.rootPem, servername: "www.example.com" })).toMatchObject({
      status: 200,
      served: certificatePem,
    });
    expect(await get(http, host, { path: "/a?b" })).toMatchObject({
      status: 301,
      location: "https://www.example.com/a?b",
    });
  }
  const options = [
    "-F",
    "none",
    "-o",
    "BatchMode=yes",
    "-o",
    "StrictHostKeyChecking=no",
    "-o",
    "UserKnownHostsFile=/dev/null",
  ];
  expect(spawnSync("ssh", [...options, "-i", keyFile, "root@127.0.0.1", "true"]).status).toBe(0);
  const { rootPassword: password } = sandbox.account.servers[0];
  expect(await Session.open({ address: "127.0.0.1", port: 22, privateKeys: [], password, trusts: () => true })).toEqual(
    { cause: "denied" },
  );
}

const up = () => project.pulumi("up", "--yes", "--skip-preview");

test("it answers over HTTPS on both families, and takes only keys", async () => {
  await up();
  await expectServing();
  await project.pulumi("preview", "--refresh", "--expect-no-changes");
});

test("it does so after a renewal", async () => {
  authority.openWindow(sandbox.acme.certificates[0].chainPem);
  await up();
  expect(sandbox.acme.certificates).toHaveLength(2);
  await expectServing();
});

test("it does so after a reinstall", async () => {
  sandbox.inject({
    path: /reinstall/,
    afterEffect: true,
    onHit: () => debian.install(sandbox.account.servers[0].rootPassword),
  });
  const program = fs.readFileSync(path.join(project.folder, "index.ts"), "utf8");
  project.write({ "index.ts": program.replace("maxMonthlyPrice", "reinstallCount: 1, $&") });
  await up();
  await expectServing();
});

test("a script that times out is stopped under sshd, after a login with an OpenSSH key", async () => {
  const { runScript } = require("../../provider/ssh/shell");
  const privateKeys = [require("../../provider/ssh/private-key").parseSshKey(fs.readFileSync(keyFile, "utf8"))];
  const session = await Session.open({ address: "::1", port: 22, privateKeys, trusts: () => true });
  const run = (script, ms) =>
    runScript(session, script, {
      deadline: Date.now() + ms,
      signal: new AbortController().signal,
      progress() {},
      hide: String,
    });
  await expect(run("sleep 2; touch /late", 1000)).rejects.toThrow(/was stopped/);
  await run("sleep 2; test ! -e /late", 20_000).finally(() => session.close());
});
