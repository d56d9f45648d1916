// The life of a VpsSetup under the real CLI, on a server from ssh2. Each test goes on from the one before.
const { ADAPTERS, stackFor } = require("../support/engine");
const { VPS } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");
const { newKeyPair, sshServerFor } = require("../support/ssh-server");

const CONTENT = "the-content-of-a-file";

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  let sandbox, ssh, stack;
  const { publicKey } = newKeyPair("laptop");
  const program =
    (order, script = "echo ran >> runs") =>
    (mijnhost) => {
      const server = new mijnhost.Vps("web", { ...VPS, sshKeyId: undefined, ...order });
      const { hostKey, privateKeyPem } = new mijnhost.VpsSetup("setup", {
        vpsId: server.vpsId,
        rootPassword: server.currentRootPassword,
        port: ssh.port,
        authorizedKeys: [publicKey],
        files: [{ path: ssh.path("etc/site.pem"), content: server.vpsId.apply(() => CONTENT) }],
        script,
      });
      return { hostKey, privateKeyPem };
    };

  beforeAll(async () => {
    sandbox = await sandboxWith();
    ssh = await sshServerFor(sandbox);
    stack = await stackFor(sandbox, adapter, program());
  });

  test("a script that fails in the create runs again, and no secret is in plain", async () => {
    expect((await stack.preview()).text).toMatch(/etc\/site.pem[^]*Runs the script as root/);
    stack.program = program({}, "cat etc/site.pem; exit 3");
    expect((await stack.attempt("up")).error.message).toMatch(/exit code 3/);
    ssh.takesPasswords = false;
    stack.program = program();
    const { outputs } = await stack.up();
    expect([outputs, ssh.read("runs")]).toEqual([
      { hostKey: ssh.hostKey.publicKey, privateKeyPem: expect.stringContaining("PRIVATE KEY") },
      "ran\n",
    ]);
    for (const secret of [CONTENT, "PRIVATE KEY", sandbox.account.servers[0].rootPassword])
      expect(stack.stateText + stack.transcript).not.toContain(secret);
    expect((await stack.preview({ refresh: true })).steps).toEqual({});
  });

  test("a new password runs nothing", async () => {
    stack.program = program({ rootPasswordVersion: 1 });
    expect((await stack.up()).steps).toEqual({ web: "update" });
  });

  test("a reinstall sets the server up anew in the same run, and a destroy takes its key away", async () => {
    stack.program = program({ rootPasswordVersion: 1, reinstallCount: 1 });
    const steps = { web: "update", setup: "update" };
    expect((await stack.preview()).steps).toEqual(steps);
    sandbox.inject({ path: /reinstall/, onHit: () => ssh.renew() });
    expect(await stack.up()).toMatchObject({ steps, outputs: { hostKey: ssh.hostKey.publicKey } });
    expect([ssh.read("runs"), ssh.read("etc/site.pem")]).toEqual(["ran\n", CONTENT]);
    await stack.destroy();
    expect(ssh.keys).toEqual([publicKey]);
  });
});
