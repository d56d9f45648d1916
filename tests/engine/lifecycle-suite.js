// The life of every resource under the real CLI, in one stack. Each test goes on from the one before.
const { KINDS } = require("../../provider/resources");
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");
const { proposedMap } = require("../provider/api/proposed-map");
const CASES = require("./lifecycle-cases");

const casesWith = (key) => Object.entries(CASES).filter(([, each]) => each[key] !== undefined);
const stepsFor = (key, op) => Object.fromEntries(casesWith(key).map(([name]) => [name, op]));

const program = (updated) => (mijnhost) => {
  const made = {};
  for (const [name, { inputs, update }] of Object.entries(CASES)) {
    made[name] = new mijnhost[name.split("-")[0]](name, { ...inputs(made), ...(updated && update) });
  }
};

/** An adapter knows nothing of dialects, so each gets one. tests/provider/api/dialects.test.js has the others. */
function lifecycleSuite(adapter, dialect) {
  // A VpsSetup needs a server that takes logins, so vps-setup.test.js has its life on both adapters.
  test("every other kind has a case", () => expect(KINDS.filter((kind) => !CASES[kind])).toEqual(["VpsSetup"]));

  describe(`the ${adapter} adapter on the ${dialect} dialect`, () => {
    let sandbox, stack;
    const act = (key) => casesWith(key).forEach(([, each]) => each[key](sandbox.account));
    const expectAccount = (phase) => {
      const byName = (read) => Object.fromEntries(casesWith("observe").map(([name, each]) => [name, read(each)]));
      expect(byName(({ observe }) => observe(sandbox.account))).toEqual(byName((each) => each[phase]));
    };

    // In the create most inputs are unknown when the plan is saved.
    const up = async () => {
      const plan = `${stack.workspace.folder}/plan.json`;
      await stack.preview({ plan });
      return stack.up({ plan });
    };

    beforeAll(async () => {
      sandbox = await sandboxWith({ dialect, domains: ["example.com", "example.org"] });
      if (dialect === "alien") sandbox.env.MIJNHOST_RESPONSE_MAP = await proposedMap(dialect);
      stack = await stackFor(sandbox, adapter, program(false));
    });

    test("create", async () => {
      expect((await up()).steps).toEqual(stepsFor("inputs", "create"));
      expectAccount("created");
      expect(sandbox.ledger).toHaveLength(casesWith("charges").length);
    });

    test("an empty preview, before and after a refresh", async () => {
      expect((await stack.preview()).steps).toEqual({});
      expect((await stack.refresh()).steps).toEqual({});
      expect((await stack.preview()).steps).toEqual({});
    });

    test("update", async () => {
      stack.program = program(true);
      expect((await up()).steps).toEqual(stepsFor("update", "update"));
      expectAccount("updated");
    });

    test("an outside change is seen by refresh and mended by up", async () => {
      act("drift");
      expect((await stack.refresh()).steps).toEqual(stepsFor("drift", "update"));
      expect((await up()).steps).toEqual(stepsFor("drift", "update"));
      expectAccount("updated");
      expect((await stack.preview({ refresh: true })).steps).toEqual({});
      expect(sandbox.ledger).toHaveLength(casesWith("charges").length);
    });

    test("an outside deletion is seen by refresh", async () => {
      act("vanish");
      expect((await stack.refresh()).steps).toEqual(stepsFor("vanish", "delete"));
      act("restore");
      expect((await stack.up()).steps).toEqual(stepsFor("vanish", "create"));
    });

    test("destroy", async () => {
      expect((await stack.destroy()).steps).toEqual(stepsFor("inputs", "delete"));
      expectAccount("destroyed");
    });
  });
}

module.exports = { lifecycleSuite, program };
