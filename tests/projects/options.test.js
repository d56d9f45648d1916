// Pulumi's resource options and stack settings, as docs/options.md lists them. Each works, or is refused before a write.
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");
const { FAILS, REFUSED, SECOND_KEY, WORKS } = require("./options-cases");

const ENTRIES = ["pulumi-mijnhost", "pulumi-mijnhost/plugin"];

async function twoAccounts(entries, config) {
  const sandbox = await sandboxWith();
  const second = sandbox.addAccount(SECOND_KEY);
  for (const domain of ["example.com", "second.example"]) second.addDomain(domain);
  const cases = JSON.stringify(require.resolve("./options-cases"));
  const files = javascript(`module.exports = () => require(${cases}).program(...${JSON.stringify(entries)});`);
  return { sandbox, first: sandbox.account, second, project: await projectFor(sandbox, { files, config }) };
}

describe.each([ENTRIES, ENTRIES.toReversed()])("%s", (...entries) => {
  describe("in one stack", () => {
    let seen;
    beforeAll(async () => {
      // A plain key brings in the SDK's own default provider, which children must not take for a chosen account.
      seen = { ...(await twoAccounts(entries, { "mijnhost:apiKey": "sandbox-key" })), texts: [], outputs: [] };
      const { project, texts, outputs } = seen;
      for (const [run, ...flags] of [["first"], ["later", "--skip-preview", "--diff"]]) {
        project.env.RUN = run;
        texts.push((await project.pulumi("up", "--yes", ...flags)).text);
        outputs.push(await project.outputs());
      }
      const { resources } = JSON.parse(project.stateText).checkpoint.latest;
      const ours = resources.filter(({ type }) => /mijnhost:\w/.test(type));
      seen.state = Object.fromEntries(ours.map((resource) => [resource.urn.split("::")[3], resource]));
    });

    test.each(Object.keys(WORKS))("%s works", (name) =>
      WORKS[name].check({ ...seen, name, outputs: seen.outputs.map((outputs) => outputs[name]) }),
    );

    test.each(Object.keys(REFUSED))("%s is refused", (name) => {
      expect(seen.outputs[0][name]).toMatch(REFUSED[name][1]);
      expect(seen.sandbox.ledger).toHaveLength(1);
    });
  });

  describe("in a run that fails", () => {
    let sandbox, project, second;
    beforeAll(async () => void ({ sandbox, project, second } = await twoAccounts(entries)));

    test.each(Object.keys(FAILS))("%s is refused", async (name) => {
      const { config, message } = FAILS[name];
      if (config) await project.configure(config);
      project.env.RUN = name;
      const { code, text } = await project.attempt("up", "--yes", "--skip-preview");
      expect(text).toMatch(message);
      expect([code > 0, sandbox.writes()]).toEqual([true, []]);
      expect(project.stateText).not.toContain(sandbox.apiKey);
    });

    test("a Provider still serves while default providers are disabled", async () => {
      await project.configure({ "pulumi:disable-default-providers": '["*"]' });
      project.env.RUN = "explicit";
      await project.pulumi("up", "--yes", "--skip-preview");
      expect(second.zone("example.com").records).toHaveLength(2);
    });
  });
});
