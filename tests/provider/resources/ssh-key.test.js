const { MijnHostClient } = require("pulumi-mijnhost/client");
const { ROUTES } = require("../../../sandbox/routes");
const { mijnhost, tempFolder } = require("../../support/cli");
const { created, managed, newRun } = require("../../support/direct");
const { sandboxWith } = require("../../support/sandbox");
const { newKeyPair } = require("../../support/ssh-server");

const [laptop, other] = [newKeyPair("me@laptop"), newKeyPair()];
const KEY = { name: "laptop", publicKey: laptop.publicKey };

test("a key is compared by its bytes, and a change replaces it", async () => {
  const sandbox = await sandboxWith();
  const key = await created(sandbox, "SshKey", KEY);
  await key.expectSettled({ ...KEY, publicKey: `${laptop.publicKey.replace("me@laptop", "renamed")}\r\n` });
  for (const edited of [
    { ...KEY, publicKey: other.publicKey },
    { name: "desk", publicKey: other.publicKey },
  ]) {
    const { sshKeyId } = await key.up(edited);
    expect(sandbox.account.sshKeys).toEqual([{ id: Number(sshKeyId), ...edited }]);
  }
  await key.destroy();
  expect(sandbox.account.sshKeys).toEqual([]);
});

test("a private key is refused without being printed", async () => {
  const { message } = await created(await sandboxWith(), "SshKey", { ...KEY, publicKey: laptop.privateKey }).catch(
    (error) => error,
  );
  expect(message).toMatch(/is a private key/);
  expect(message).not.toContain(laptop.privateKey.split("\n")[1]);
});

test("someone else's key is taken over only with consent, and never for its name", async () => {
  const sandbox = await sandboxWith();
  sandbox.account.sshKeys.push({ id: 7, ...KEY });
  await expect(created(sandbox, "SshKey", KEY)).rejects.toThrow(/adopt: true/);
  await expect(created(sandbox, "SshKey", { ...KEY, publicKey: other.publicKey, adopt: true })).rejects.toThrow(
    /another name/,
  );
  expect((await created(sandbox, "SshKey", { ...KEY, adopt: true })).outputs.sshKeyId).toBe("7");
  await managed(sandbox, "SshKey").up(KEY, newRun(sandbox, { adoptMatching: true }));
  expect(await managed(sandbox, "SshKey").import("7")).toMatchObject(KEY);
  expect(sandbox.writes()).toEqual([]);
});

test("a create whose answer is lost makes one key, and an id that has other bytes is not deleted", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ method: "POST", answer: "reset", afterEffect: true });
  const key = await created(sandbox, "SshKey", KEY);
  sandbox.account.sshKeys[0].publicKey = other.publicKey;
  await key.destroy();
  expect([sandbox.account.sshKeys.length, sandbox.writes().length]).toEqual([1, 1]);
});

test("a wrong path gets no write, fails neither doctor nor import, and the setting corrects it", async () => {
  const sandbox = await sandboxWith({ sshKeysPath: "/account/ssh-keys" });
  await expect(created(sandbox, "SshKey", KEY)).rejects.toThrow(/guess.*mijnhost:sshKeysPath.*VpsSetup/);
  await expect(new MijnHostClient(sandbox.settings).sshKeys.create(KEY)).rejects.toThrow(/sshKeysPath/);
  expect(sandbox.writes()).toEqual([]);
  expect(await mijnhost(sandbox, ["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/open +ssh-keys: The guessed path/),
  });
  expect(await mijnhost(sandbox, ["import", "--format", "import-file", "--out", tempFolder()])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("SSH keys are left out"),
  });
  await managed(sandbox, "SshKey").up(KEY, newRun(sandbox, { sshKeysPath: " api/v2/account/ssh-keys/ " }));
  expect(sandbox.account.sshKeys).toHaveLength(1);
});

test("the setting takes the path of no known operation", () => {
  for (const route of Object.keys(ROUTES)) {
    const sshKeysPath = route.split(" ")[1].replace(/:\w+/, "12");
    expect(() => new MijnHostClient({ apiKey: "key", sshKeysPath })).toThrow(/belongs to another operation/);
  }
  expect(() => new MijnHostClient({ apiKey: "key", sshKeysPath: "/keys/../vps" })).toThrow(/must be a path/);
});
