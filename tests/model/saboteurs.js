// Providers that each break one rule. Each is the real one with one passage of its source replaced.
const fs = require("node:fs");
const path = require("node:path");
const { process: compile } = require("../support/transform");

/** Someone adds a record while a server is updated, between one resource's read of the zone and another's PUT. */
const OUTSIDER_BEFORE_A_PUT = {
  slots: ["www", "web", "home"],
  behaviour: { latencyMs: 50 },
  chained: true,
  deployed: true,
  steps: [
    { do: "edit", slot: "www", edit: "another value" },
    { do: "edit", slot: "web", edit: "reverse DNS" },
    { do: "edit", slot: "home", edit: "two values" },
    { do: "up", faults: [{ on: "write", skip: 1, times: 1, meanwhile: "adds an address to site" }] },
  ],
};

/**
 * For each row of the rule table in docs/architecture.md: its file, and then for each saboteur what it does, the rule of
 * the histories that must catch it, the passage, what takes its place, and a history if random ones seldom catch it.
 */
const SABOTEURS = {
  "provider/framework/engine/apply.ts": [
    ["notes nothing before a write", "convergence", "patched(before, write.first ?? {})", "before"],
  ],
  "provider/framework/engine/crud.ts": [
    ["saves nothing from a failed run", "convergence", "if (!id ||", "if (true ||"],
    [
      "reports updates that it never made",
      "truthfulness",
      "await apply(operation, operation.planner",
      "if (!before.id) $&",
    ],
  ],
  "provider/framework/engine/preview.ts": [
    ["plans in silence", "announcement", "[...planned, ...describeUnknowns", "[...describeUnknowns"],
  ],
  "provider/framework/engine/saved-state.ts": [
    ["lays what was declared over what was observed", "truthfulness", "...only(values, changed),", ""],
  ],
  "provider/framework/program/known-resources.ts": [
    [
      "forgets who holds an object",
      "truthfulness",
      "return (this.byObject ??= this.indexObjects()).get(digest) ?? [];",
      "return [];",
    ],
  ],
  "provider/framework/program/takeovers.ts": [
    ["asks no other process", "review", "await holdersElsewhere(run, state.account, keys)", "[]"],
  ],
  "provider/framework/engine/public-effects.ts": [
    ["describes no delete as a loss", "review", "hide(says), loses,", "hide(says),"],
  ],
  "provider/framework/format/lines.ts": [["prints no cost", "review", "if (cost) tags", "if (false) tags"]],
  "provider/framework/engine/account.ts": [
    ["takes any key for the saved one", "truthfulness", " && saved.keyDigest === run.keyDigest", ""],
  ],
  "provider/orders/machine.ts": [
    ["orders again while an order is open", "consent", 'OPEN = row("wait"', 'OPEN = row("write-off"'],
  ],
  "provider/resources/dns-record/plan.ts": [
    ["adopts records unasked", "ownership", "if (adopt || (matches", "if (true || (matches"],
    ["asks for adopt and then ignores it", "remedies", "if (adopt || (matches", "if (false || (matches"],
  ],
  "provider/resources/vps/reinstall.ts": [
    [
      "reinstalls twice",
      "consent",
      "const currentRootPassword =",
      "await api.vps.reinstall(owned.vpsId, image.id); await api.pace.sleep(5000); $&",
    ],
  ],
  "provider/dns/writer/reader.ts": [
    [
      "takes its cached zone for a steady read",
      "ownership",
      "let giveUpAt = Date.now() + 3 * this.patience;",
      "if (this.latest) return this.latest.zone; $&",
      OUTSIDER_BEFORE_A_PUT,
    ],
  ],
  "provider/dns/writer/last-write.ts": [
    ["forgets the writes of earlier runs", "truthfulness", "< LONGEST_LAG_MS ?", "< 0 ?"],
  ],
  "provider/dns/writer/requests.ts": [
    [
      "adds a value to a set by PATCH",
      "ownership",
      "const [row, ...more] = editedRows(zone, edit);",
      "const [row, more] = [editedRows(zone, edit).at(-1), []];",
    ],
  ],
  "provider/dns/writer/writer.ts": [
    ["takes an answer for proof", "truthfulness", "if (!left) {", "if (!left || round > 0) {"],
  ],
};

/** Runs `use`, during which `require` gives fresh modules that stand on the changed file. */
async function withSaboteur(file, passage, replacement, use) {
  const absolute = path.join(__dirname, "../..", file);
  const source = fs.readFileSync(absolute, "utf8");
  expect(source).toContain(passage);
  jest.resetModules();
  jest.doMock(absolute, () => {
    const module = { exports: {} };
    const load = (name) => require(name.startsWith(".") ? path.resolve(absolute, "..", name) : name);
    new Function("module", "require", compile(source.replace(passage, replacement), absolute).code)(module, load);
    return module.exports;
  });
  await use().finally(() => jest.dontMock(absolute));
}

module.exports = { SABOTEURS, withSaboteur };
