// Calls the lifecycles without Pulumi, for the many cases that would take too long under the CLI.
const { check } = require("../../dist/provider/framework/check");
const { diff } = require("../../dist/provider/framework/diff");
const { Unfinished } = require("../../dist/provider/framework/lifecycle");
const operations = require("../../dist/provider/framework/operations");
const { Session } = require("../../dist/provider/framework/session");
const { resourceOf } = require("../../dist/provider/resources");

/** What one `pulumi` command is to the provider: a process with nothing remembered. */
function newRun(sandbox, { timeout = 60, ...settings } = {}) {
  const session = new Session({ ...sandbox.settings, ...settings });
  return { session, context: (log) => session.context(log, timeout) };
}

let made = 0;

/** One resource and its saved state. Each method takes a run, or makes its own. */
class Managed {
  messages = [];
  name = `resource-${++made}`;

  constructor(sandbox, kind) {
    const say = (message) => this.messages.push(message);
    Object.assign(this, { sandbox, resource: resourceOf(kind), log: { progress() {}, notice: say, warn: say } });
  }

  get outputs() {
    return this.state?.outputs;
  }

  get said() {
    return this.messages.join("\n");
  }

  async check(olds, news, run) {
    const { inputs, failures } = await check(this.resource, {
      owner: this.name,
      olds,
      news,
      contextWith: run.context,
      log: this.log,
    });
    if (failures.length > 0) throw new Error(`At preview: ${failures.join(" ")}`);
    return inputs;
  }

  async plan(news, run) {
    const inputs = await this.check(this.state?.inputs ?? {}, news, run);
    if (!this.state) return { step: "create", inputs };
    const { changed, replaces, outstanding } = diff(
      this.resource,
      run.context(this.log),
      this.state.id,
      this.outputs,
      inputs,
    );
    if (replaces.length > 0) return { step: "replace", inputs: await this.check({}, news, run) };
    return { step: outstanding || changed.length > 0 ? "update" : "same", inputs };
  }

  async preview(news, run = newRun(this.sandbox)) {
    return (await this.plan(news, run)).step;
  }

  async up(news, run = newRun(this.sandbox)) {
    const { step, inputs } = await this.plan(news, run);
    const { resource, state: old } = this;
    const context = run.context(this.log);
    try {
      const work =
        step === "same"
          ? old
          : step === "update"
            ? operations.update(resource, context, old.id, old.outputs, inputs)
            : operations.create(resource, context, inputs);
      this.state = { ...(await work), inputs };
    } catch (error) {
      if (error instanceof Unfinished) this.state = { id: error.id, outputs: error.outputs, inputs };
      throw error;
    }
    if (step === "replace") await operations.remove(resource, context, old.id, old.outputs);
    return this.outputs;
  }

  async refresh(run = newRun(this.sandbox)) {
    this.state = await operations.read(this.resource, run.context(this.log), this.state.id, this.outputs);
    return this.outputs;
  }

  async import(id, run = newRun(this.sandbox)) {
    this.state = await operations.read(this.resource, run.context(this.log), id, {});
    return this.state.inputs;
  }

  async destroy(run = newRun(this.sandbox)) {
    await operations.remove(this.resource, run.context(this.log), this.state.id, this.outputs);
    this.state = undefined;
  }

  /** The rule for every case about diffs: a preview shows nothing, before and after a refresh. */
  async expectSettled(news) {
    expect(await this.preview(news)).toBe("same");
    await this.refresh();
    expect(await this.preview(news)).toBe("same");
  }
}

const managed = (sandbox, kind) => new Managed(sandbox, kind);

async function created(sandbox, kind, inputs) {
  const resource = managed(sandbox, kind);
  await resource.up(inputs);
  return resource;
}

module.exports = { created, managed, newRun };
