// The engine suite's cases, without the CLI, on the dialects that it leaves out.
const CASES = require("../../engine/lifecycle-cases");
const { managed, newRun } = require("../../support/direct");
const { sandboxWith } = require("../../support/sandbox");

test.each(["nested", "dutch", "misleading"])("every resource lives its life on the %s dialect", async (dialect) => {
  const sandbox = await sandboxWith({ dialect, domains: ["example.com", "example.org"] });
  const cases = Object.entries(CASES).map(([name, each]) => ({
    ...each,
    name,
    it: managed(sandbox, name.split("-")[0]),
  }));
  const outputs = {};
  const inputsOf = (each, updated) => ({ ...each.inputs(outputs), ...(updated && each.update) });
  const up = async (updated) => {
    const run = newRun(sandbox);
    for (const each of cases) outputs[each.name] = await each.it.up(inputsOf(each, updated), run);
  };
  const expectAccount = (phase) => {
    for (const each of cases) expect([each.name, each.observe?.(sandbox.account)]).toEqual([each.name, each[phase]]);
  };
  const refreshAfter = async (act) => {
    for (const each of cases) each[act]?.(sandbox.account);
    for (const { it } of cases) await it.refresh();
  };

  await up(false);
  expectAccount("created");
  for (const each of cases) await each.it.expectSettled(inputsOf(each, false));
  await up(true);
  expectAccount("updated");
  await refreshAfter("drift");
  await up(true);
  expectAccount("updated");
  for (const each of cases) await each.it.expectSettled(inputsOf(each, true));
  expect(sandbox.ledger).toHaveLength(Object.values(CASES).filter(({ charges }) => charges).length);
  await refreshAfter("vanish");
  expect(cases.map(({ it }) => !it.state)).toEqual(cases.map(({ vanish }) => vanish !== undefined));
  for (const each of cases) each.restore?.(sandbox.account);
  await up(true);
  for (const { it } of cases.toReversed()) await it.destroy();
  expectAccount("destroyed");
});
