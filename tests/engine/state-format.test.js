// Each fixture is a stack as a released version saved it. They are never regenerated: a new format gets a new file.
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");
const { SandboxZone } = require("../../dist/sandbox/zone");
const { program } = require("./lifecycle-suite");

/** A sandbox that holds the fixture's account, and a stack that holds its state. */
async function restore({ account, deployment }, adapter) {
  const sandbox = await sandboxWith({ domains: [] });
  Object.assign(sandbox.account, structuredClone(account));
  for (const domain of sandbox.account.domains) domain.zone = Object.assign(new SandboxZone(domain.name), domain.zone);
  const stack = await stackFor(sandbox, adapter, program(false));
  const { secrets_providers } = (await stack.stack.exportStack()).deployment;
  const saved = JSON.parse(JSON.stringify(deployment).replaceAll("SANDBOX_HOST", new URL(sandbox.url).host));
  await stack.stack.importStack({ version: 3, deployment: { ...saved, secrets_providers } });
  return { sandbox, stack };
}

test.each(["dynamic", "plugin"])("version 1 state opens whole in the %s adapter", async (adapter) => {
  const { sandbox, stack } = await restore(require("./fixtures/state-v1.json"), adapter);
  // A refresh runs the stubs that are saved in the fixture.
  expect((await stack.refresh()).steps).toEqual({});
  expect((await stack.up()).steps).toEqual({});
  expect(Object.keys(stack.state)).toHaveLength(11);
  expect(sandbox.writes()).toEqual([]);
  await stack.destroy();
  expect(sandbox.account.servers[0].cancelled).toBe(true);
});
