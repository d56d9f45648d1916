const { mijnhost } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

test("it lists products, options, images and certificates with their prices, and only reads", async () => {
  const sandbox = await sandboxWith();
  const { code, stdout } = await mijnhost(sandbox, ["catalogue"]);
  for (const row of [
    /VPS M .* €15.00 \(normally €20.00\)/,
    /ram .* 2 GB .* 64 .* €2.50/,
    /Cloud OS licence .* €10.00 \(€14.00 unmanaged\) .* almalinux-9/,
    /backupStorage: 250 .* €12.50/,
    /ddosProtection .* Advanced .* €9.00/,
    /debian-12 .* Debian 12/,
    /Wildcard SSL .* year .* €79.00/,
  ])
    expect(stdout).toMatch(row);
  expect([code, sandbox.writes()]).toEqual([0, []]);
});

test("--json gives what can be read, and a part that cannot is an error", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ method: "GET", path: "/vps/images", answer: { status: 403 }, times: Infinity });
  const { code, stdout, stderr } = await mijnhost(sandbox, ["catalogue", "--json"]);
  const { vps, images, certificates } = JSON.parse(stdout);
  expect([vps.products[0], certificates[0]]).toMatchObject([
    { name: "VPS S", price: 10 },
    { name: "Domain SSL", price: 12.5 },
  ]);
  expect([code, images]).toEqual([1, undefined]);
  expect(stderr).toContain("The images cannot be listed.");
});

test("an expired key is one error and no list", async () => {
  const sandbox = await sandboxWith();
  sandbox.account.keyState = "expired";
  const { code, stdout, stderr } = await mijnhost(sandbox, ["catalogue"]);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringMatching(/expired/i)]]);
});
