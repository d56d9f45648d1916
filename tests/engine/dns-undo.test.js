const pulumi = require("@pulumi/pulumi");
const { ADAPTERS, stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

test.each(ADAPTERS)(
  "with the %s adapter, a refused row goes with its token, and no secret is printed",
  async (adapter) => {
    const sandbox = await sandboxWith();
    const program = (word, confirmChange) => (mijnhost) => {
      const records = pulumi.secret([{ name: "@", type: "TXT", values: [`v=spf1 hidden-${word}:example.net -all`] }]);
      const inputs = { domain: "example.com", records, undeclaredRecords: "refuse", confirmChange };
      return { removed: new mijnhost.DnsZone("zone", inputs).removedRecords };
    };
    const stack = await stackFor(sandbox, adapter, program("one"));
    expect((await stack.up()).text).toContain('add "spf-syntax" to ignoreChecks');
    sandbox.zone.add("panel", "A", "192.0.2.9", 77);
    stack.program = program("two");
    const { text } = await stack.attempt("preview");
    expect(text).toContain('{ name: "panel", type: "A", values: ["192.0.2.9"], ttl: 77 },');

    stack.program = program("two", /confirmChange: "([\w-]+)"/.exec(text)[1]);
    const row = "panel.example.com. 77 IN A 192.0.2.9";
    expect(await stack.up({ refresh: true })).toMatchObject({
      text: expect.stringContaining(row),
      outputs: { removed: [row] },
    });
    expect(stack.transcript).not.toContain("hidden-");
    expect((await stack.refresh({ expectNoChanges: true })).steps).toEqual({});
  },
);
