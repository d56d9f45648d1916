const { generateKeyPairSync } = require("node:crypto");
const fs = require("node:fs");
const { setTimeout: delay } = require("node:timers/promises");
const { UNKNOWN } = require("../../../provider/framework/format/wire");
const { ownKeyLine } = require("../../../provider/resources/vps-setup/keys");
const { managed, newRun } = require("../../support/direct");
const { VPS } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");
const { newKeyPair, sshServerFor } = require("../../support/ssh-server");

const ORDER = { ...VPS, sshKeyId: undefined };
const COUNTING = "echo ran >> runs";
const [laptop, colleague] = [newKeyPair("läptop"), newKeyPair("colleague")];

/** A stack of a Vps and its VpsSetup. `up` and `preview` take the inputs of each. */
async function site({ onLoopback = true } = {}) {
  const sandbox = await sandboxWith();
  const ssh = await sshServerFor(sandbox);
  if (!onLoopback) sandbox.behaviour.serverAddresses = undefined;
  const [vps, setup] = [managed(sandbox, "Vps"), managed(sandbox, "VpsSetup")];
  const command = (verb) => async (inputs, order, settings) => {
    const run = newRun(sandbox, settings);
    setup.messages.length = 0;
    await vps[verb]({ ...ORDER, ...order }, run);
    const { vpsId, currentRootPassword: rootPassword } = vps.outputs;
    return setup[verb]({ vpsId, rootPassword, port: ssh.port, ...inputs }, run);
  };
  const runs = () => ssh.read("runs").split("ran").length - 1;
  return { sandbox, ssh, vps, setup, runs, up: command("up"), preview: command("preview") };
}

test("keys and files come before the script, which runs again only when it or a file changes", async () => {
  const { ssh, up, preview, runs, setup } = await site();
  const path = ssh.path("new folder/it's $(touch pwned) `x`*.pem");
  const content = "'\"$(touch pwned)\n\0é\r\nEOF";
  const inputs = {
    authorizedKeys: [`\uFEFF${laptop.publicKey}\r\n`],
    files: [
      { path, content },
      { path: ssh.path("open"), content: "", mode: "644" },
    ],
    script: `test -f open\r\ntest -s .ssh/authorized_keys\r\n${COUNTING}`,
  };
  const outputs = await up(inputs);
  expect([fs.readFileSync(path, "utf8"), runs(), outputs.hostKey]).toEqual([content, 1, ssh.hostKey.publicKey]);
  expect([path, ssh.path("open")].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o644]);
  expect(ssh.keys).toEqual([expect.stringMatching(/ pulumi-mijnhost$/), laptop.publicKey]);
  expect(fs.readdirSync(ssh.home).sort()).toEqual([".ssh", "new folder", "open", "runs"]);
  expect(ssh.commands.join()).not.toContain("pwned");

  ssh.takesPasswords = false;
  expect(await preview({ ...inputs, files: inputs.files.toReversed(), rootPassword: "another" })).toBe("same");
  await up({ ...inputs, authorizedKeys: [] });
  expect(runs()).toBe(1);
  const renewed = { ...inputs, files: [{ path, content: "new" }] };
  const attempts = ssh.attempts.length;
  await preview(renewed);
  await setup.refresh();
  await expect(up(renewed, {}, { readOnly: true })).rejects.toThrow(/read-only/);
  expect(ssh.attempts).toHaveLength(attempts);
  expect(setup.said).toMatch(
    /Writes \S+\/new folder.*0600[^]*Leaves \S+\/open on the server[^]*Runs the script as root/,
  );
  await up(renewed);
  expect([runs(), fs.existsSync(ssh.path("open"))]).toEqual([2, true]);
  await up({ ...renewed, files: [] });
  expect([runs(), setup.said]).toEqual([2, expect.stringContaining("Leaves")]);
  expect(await preview({ ...renewed, files: [] })).toBe("same");
});

test("it removes only the keys that it has added, and a delete only its own", async () => {
  const { ssh, up, setup } = await site();
  const theirs = `${colleague.publicKey} was here`;
  ssh.write(".ssh/authorized_keys", theirs);
  await up({ authorizedKeys: [colleague.publicKey, laptop.publicKey] });
  await up({ authorizedKeys: [] });
  expect([ssh.keys.slice(0, -1), setup.said]).toEqual([[theirs], expect.stringMatching(/can still log in.*colleague/)]);
  await up({ authorizedKeys: [`from="192.0.2.1" ${laptop.publicKey}`] });
  await setup.destroy();
  expect(ssh.keys).toEqual([theirs, `from="192.0.2.1" ${laptop.publicKey}`]);
});

test("a delete is not held up by a server that is gone", async () => {
  const { ssh, up, setup } = await site();
  await up({});
  ssh.stop();
  await setup.destroy();
  expect([setup.state, setup.said]).toEqual([undefined, expect.stringContaining("may still be on the server")]);
});

test("a script that fails gives its code and last lines without secrets, and runs again, also after a revert", async () => {
  const { ssh, up, runs, vps } = await site();
  const good = { files: [{ path: ssh.path("env"), content: "A=1\nPASS=hunter22\n" }], script: COUNTING };
  await up(good);
  const script = `seq 5000; tail -1 env; echo ${vps.outputs.currentRootPassword} >&2; (exit 7); echo further`;
  const { message } = await up({ ...good, script }).catch((error) => error);
  expect(message).toMatch(/exit code 7[^]*5000\n {2}\[secret\]\n {2}\[secret\]\nThe next/);
  expect(message.split("\n").length).toBeLessThan(25);
  await expect(up({ ...good, script })).rejects.toThrow(/exit code 7/);
  await up(good);
  expect(runs()).toBe(2);
});

test("a part of a file's line, or of a secret script, is not printed either", async () => {
  const { ssh, up } = await site();
  const content = `export PIN="a b c"\nURL=postgres://app:correct-horse@db/app\n`;
  const script = `. ./env; echo "No login with $PIN or $(echo $URL | cut -d: -f3 | cut -d@ -f1). See $PWD/env"; false`;
  await expect(up({ files: [{ path: ssh.path("env"), content }], script })).rejects.toThrow(
    `No login with [secret] or [secret]. See ${ssh.path("env")}`,
  );
});

test("a file that holds only a short password is hidden", async () => {
  const { ssh, up } = await site();
  const files = [{ path: ssh.path("password"), content: "hunter2\n" }];
  await expect(up({ files, script: 'echo "bad: $(cat password)"; false' })).rejects.toThrow("bad: [secret]");
});

test("a key that is there with other options stops the run before the script", async () => {
  const { ssh, up, runs } = await site();
  ssh.write(".ssh/authorized_keys", `# ${colleague.publicKey}\ncommand="echo no" ${laptop.publicKey}\n`);
  const inputs = { authorizedKeys: [laptop.publicKey, colleague.publicKey], script: COUNTING };
  await expect(up(inputs)).rejects.toThrow(/other options.*command="echo no"/);
  expect(runs()).toBe(0);
  ssh.write(".ssh/authorized_keys", `# ${colleague.publicKey}\n`);
  await up(inputs);
  expect([runs(), ssh.keys.slice(-2)]).toEqual([1, inputs.authorizedKeys]);
});

test("authorized_keys is not rewritten from a read that was cut off", async () => {
  const { readAuthorizedKeys } = require("../../../provider/ssh/shell");
  const start = async (program, onOutput) => {
    onOutput(Buffer.from(`${/printf %s (\w+)/.exec(program)[1]}${laptop.publicKey}\n`), false);
    return { input: { end() {} }, ended: Promise.resolve(0) };
  };
  await expect(readAuthorizedKeys({ start })).rejects.toThrow(/Only a part/);
});

test("a script that times out is stopped, and a daemon that holds its output holds nothing up", async () => {
  const { ssh, up } = await site();
  await up({ script: "#!/bin/sh\nfalse\nsleep 5 &" });
  const slow = { script: "echo begun; sleep 2; touch late" };
  await expect(up(slow, {}, { timeout: 1 })).rejects.toThrow(/was stopped after.*customTimeouts[^]*begun/);
  await delay(2000);
  expect(fs.readdirSync(ssh.home)).toEqual([".ssh"]);
});

test("a path that is a folder is refused, and nothing is left", async () => {
  const { ssh, up } = await site();
  await expect(up({ files: [{ path: ssh.path(".ssh"), content: "a" }] })).rejects.toThrow(/It is a folder/);
  expect(fs.readdirSync(ssh.path(".ssh"))).toEqual(["authorized_keys"]);
});

test("it waits for a server that is still starting", async () => {
  const { ssh, up, runs } = await site();
  ssh.stop();
  setTimeout(() => void ssh.start(), 500);
  await up({ script: COUNTING });
  expect(runs()).toBe(1);
});

describe("another host key", () => {
  test("is refused before any secret is sent, also with a new password, until hostKey names it", async () => {
    const { ssh, up, runs } = await site();
    await up({ script: COUNTING });
    await ssh.renew();
    ssh.attempts.length = 0;
    await up({ script: COUNTING }, { rootPasswordVersion: 1 });
    const { message } = await up({ script: `${COUNTING} ` + "# edited" }, { rootPasswordVersion: 1 }).catch(
      (error) => error,
    );
    const [, hostKey] = /set hostKey: "(.*)"/.exec(message);
    expect([ssh.attempts, hostKey]).toEqual([[], ssh.hostKey.publicKey]);
    await up({ script: COUNTING, hostKey: `[127.0.0.1]:22 ${hostKey}` }, { rootPasswordVersion: 1 });
    expect(runs()).toBe(1);
  });

  test("is taken after a reinstall, once the old one has gone, and all is set up anew", async () => {
    const { sandbox, ssh, up, preview, runs, setup } = await site();
    const inputs = {
      authorizedKeys: [laptop.publicKey],
      files: [{ path: ssh.path("a"), content: "a" }],
      script: COUNTING,
    };
    await up(inputs);
    expect(await preview({ ...inputs, rootPassword: UNKNOWN }, { reinstallCount: 1 })).toBe("update");
    expect(setup.said).toMatch(/anew[^]*Writes[^]*Runs/);
    sandbox.inject({ path: /reinstall/, onHit: () => void setTimeout(() => void ssh.renew(), 500) });
    const { hostKey } = await up(inputs, { reinstallCount: 1 });
    expect([hostKey, runs(), ssh.read("a"), ssh.keys.length]).toEqual([ssh.hostKey.publicKey, 1, "a", 2]);
    expect(await preview(inputs, { reinstallCount: 1 })).toBe("same");
    await ssh.renew();
    await expect(up({ script: "true" }, { reinstallCount: 1 })).rejects.toThrow(/another host key/);
  });

  test("is never taken against the input, not even after a reinstall", async () => {
    const { ssh, up, preview } = await site();
    const inputs = { hostKey: ssh.hostKey.publicKey };
    await up(inputs);
    await expect(preview(inputs, { reinstallCount: 1 })).rejects.toThrow(/Remove hostKey for this run/);
    await ssh.renew();
    await expect(up(inputs, { reinstallCount: 1 })).rejects.toThrow(/another host key than the input hostKey/);
    await up({ hostKey: ssh.hostKey.publicKey }, { reinstallCount: 1 });
    expect(ssh.keys).toHaveLength(1);
  });
});

describe("a server whose password is not known", () => {
  async function adopted() {
    const subject = await site();
    const { id } = subject.sandbox.account.addServer(VPS.hostname, { addresses: [{ ip: "127.0.0.1", reverse: "" }] });
    return { ...subject, adoption: { adoptId: String(id), rootPasswordVersion: 1 } };
  }

  test("fails at once, and a raise of rootPasswordVersion opens it", async () => {
    const { sandbox, ssh, up, adoption } = await adopted();
    await expect(up({}, adoption)).rejects.toThrow(/At preview.*privateKeyPem.*rootPasswordVersion/);
    expect([ssh.attempts, sandbox.writes()]).toEqual([[], []]);
    for (const rootPasswordVersion of [2, 2, 1, 2]) await up({}, { ...adoption, rootPasswordVersion });
    expect([ssh.keys.length, sandbox.sent("POST", /reset-password/).length]).toEqual([1, 1]);
  });

  test("opens with a private key, and a wrong one names the ways in", async () => {
    const { ssh, up, preview, setup, adoption } = await adopted();
    ssh.write(".ssh/authorized_keys", `${laptop.publicKey}\n`);
    const pkcs8 = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
      type: "pkcs8",
      format: "pem",
    });
    await expect(up({ privateKeyPem: pkcs8 }, adoption)).rejects.toThrow(/refuses the login.*rootPasswordVersion/);
    const inputs = { privateKeyPem: laptop.privateKey.replaceAll("\n", "\r\n") };
    const { privateKeyPem } = await up(inputs, adoption);
    expect(ssh.keys).toEqual([laptop.publicKey, ownKeyLine(privateKeyPem)]);
    await setup.refresh();
    expect([await preview(inputs, adoption), setup.said]).toEqual(["same", ""]);
  });
});

test("a reset whose answer is lost is sent again, so that the password is known", async () => {
  const { sandbox, vps } = await site();
  await vps.up({ ...ORDER, rootPasswordVersion: 3 });
  expect(vps.outputs.currentRootPassword).toMatch(/^[\w-]{28}$/);
  sandbox.inject({ path: /reset-password/, answer: "reset", afterEffect: true });
  await vps.up({ ...ORDER, rootPasswordVersion: 4 });
  expect(vps.outputs.currentRootPassword).toBe(sandbox.account.servers[0].rootPassword);
  await vps.expectSettled({ ...ORDER, rootPasswordVersion: 4 });
});

test("a rehearsal sets nothing up on a sandbox's server, and settles", async () => {
  const { ssh, up, preview, setup } = await site({ onLoopback: false });
  await up({ script: COUNTING });
  expect([ssh.attempts, setup.said]).toEqual([[], expect.stringContaining("nothing is set up")]);
  expect(await preview({ script: COUNTING })).toBe("same");
  await setup.destroy();
});

test("bad input is refused at preview, and a private key is not printed", async () => {
  const { up, preview } = await site();
  await up({});
  const file = (more) => ({ files: [{ path: "/a", content: "a", ...more }] });
  for (const [inputs, expected] of [
    [{ authorizedKeys: [laptop.privateKey] }, /is a private key/],
    [{ authorizedKeys: [laptop.publicKey.slice(0, 90)] }, /not a whole SSH public key/],
    [{ authorizedKeys: [`${laptop.publicKey}\n${colleague.publicKey}`] }, /several keys/],
    [{ privateKeyPem: laptop.publicKey }, /not an SSH private key/],
    [file({ path: "etc/a" }), /full path/],
    [file({ path: "/a\nb" }), /full path/],
    [file({ path: "/root/.ssh/authorized_keys" }), /lock this resource out/],
    [file({ mode: 384 }), /must be in quotes/],
    [file({ mode: "rw" }), /octal/],
    [file({ content: "a".repeat(1_000_001) }), /limit of 1000000/],
    [{ files: [file().files[0], file({ path: "//a" }).files[0]] }, /same path twice/],
  ]) {
    const { message } = await preview(inputs).catch((error) => error);
    expect(message).toMatch(expected);
    expect(message).not.toContain(laptop.privateKey.split("\n")[1]);
  }
});
