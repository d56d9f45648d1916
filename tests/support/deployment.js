// One command of the Pulumi engine, modelled on its step generator and step executor. The real CLI is held against
// this model in tests/engine/histories-replay.test.js.
//
// A program is a list of `{ kind, name, inputs, protect?, ignoreChanges?, provider? }` or `{ kind, name, get: id }`.
// State is a list of `{ kind, name, id, inputs, outputs, provider, lineage }`, with the engine's marks `protect`, `external`,
// `pendingDelete` and `initError`. `lineage` is the same object from an entry's create until its delete.
const { partialState } = require("./provider-calls");

/** Nothing is shared between the engine and a provider. */
const overWire = (value) => JSON.parse(JSON.stringify(value));

const liveEntry = (entries, name) => entries.find((entry) => entry.name === name && !entry.pendingDelete);

function withIgnored({ inputs, ignoreChanges = [] }, old) {
  return { ...inputs, ...Object.fromEntries(ignoreChanges.map((key) => [key, old.inputs[key]])) };
}

class Deployment {
  /** `{ name, kind, op, old, inputs }` for each step that was started, other than "same". */
  steps = [];
  /** `{ name, op, message, error }`; `op` is "plan" for check and diff. */
  errors = [];
  /** `{ kind, name, level, text }` for each notice and warning. */
  messages = [];
  /** The same for the passing news of long waits. */
  progress = [];
  interrupted = false;
  killed = false;
  /** What a `get` of another id has replaced. It leaves state at once, so only this run can delete it. */
  #displaced = [];

  /** The processes that it has started, by the name of their provider. */
  #processes = new Map();

  /**
   * With `chained`, each resource depends on the one before. Otherwise their steps run side by side. `targets` are the
   * names that --target gives.
   */
  constructor(entries, startProcess, { dryRun = false, chained = false, targets, onMessage } = {}) {
    Object.assign(this, { entries, startProcess, dryRun, chained, targets, onMessage });
  }

  get ok() {
    return this.errors.length === 0 && !this.interrupted && !this.killed;
  }

  /** The first Ctrl-C: no further step starts, and those under way are saved. */
  interrupt() {
    this.interrupted = true;
    for (const process of this.#processes.values()) process.cancel();
  }

  /** Nothing more is saved. */
  kill() {
    this.killed = true;
  }

  async up(program) {
    const running = [];
    const isTargeted = ({ name }) => this.targets?.includes(name) ?? true;
    for (const goal of program.filter(isTargeted)) {
      const plan = this.ok && (await this.#attempt(goal, "plan", () => this.#plan(goal)));
      if (!plan || !this.ok) break;
      running.push(this.#attempt(goal, plan.op, () => this.#apply(goal, plan)));
      if (this.chained) await running.at(-1);
    }
    await Promise.all(running);
    if (!this.ok) return;
    const leaving = [...this.entries, ...this.#displaced].filter(
      (old) => isTargeted(old) && (old.pendingDelete || !program.some(({ name }) => name === old.name)),
    );
    if (!this.chained) await Promise.all(leaving.map((old) => this.#delete(old)));
    else for (const old of leaving.reverse()) if (this.ok) await this.#delete(old);
  }

  /** One resource's failure does not stop the others. */
  async refresh() {
    await Promise.all(this.entries.map((old) => this.#attempt(old, "refresh", () => this.#refresh(old))));
  }

  #process({ provider = "default" }) {
    if (!this.#processes.has(provider)) this.#processes.set(provider, this.startProcess());
    return this.#processes.get(provider);
  }

  #target({ kind, name }) {
    const say = (level) => (text) => {
      this.messages.push({ kind, name, level, text });
      this.onMessage?.(text);
    };
    const progress = (text) => void this.progress.push({ kind, name, level: "progress", text });
    return { kind, name, log: { progress, notice: say("notice"), warn: say("warning") } };
  }

  async #attempt({ name }, op, work) {
    try {
      return await work();
    } catch (error) {
      if (!this.killed) this.errors.push({ name, op, message: error.message, error });
      return undefined;
    }
  }

  /** Puts `next` in the place of `old`. Either may be absent. */
  #save(old, next) {
    if (this.killed) return;
    const kept = this.entries.flatMap((entry) => (entry === old ? (next ?? []) : entry));
    this.entries = old ? kept : [...kept, next];
  }

  async #check(goal, olds, news) {
    const { inputs, failures } = await this.#process(goal).check(this.#target(goal), overWire(olds), overWire(news));
    if (failures.length > 0) throw new Error(failures.join(" "));
    return overWire(inputs);
  }

  #diff(entry, news, servedAs = entry) {
    return this.#process(servedAs).diff(this.#target(entry), entry.id, overWire(entry.outputs), overWire(news));
  }

  async #plan(goal) {
    const old = liveEntry(this.entries, goal.name);
    if (goal.get !== undefined) return { op: "read", old };
    if (!old || old.external)
      return { op: old ? "replace" : "create", old, inputs: await this.#check(goal, {}, goal.inputs) };
    const inputs = await this.#check(goal, old.inputs, withIgnored(goal, old));
    const op = await this.#diff(old, inputs, goal);
    if (op !== "replace") return { op: old.initError ? "update" : op, old, inputs };
    if (old.protect && goal.protect) throw new Error(`unable to replace resource ${goal.name}: it is protected`);
    return { op, old, inputs: await this.#check(goal, {}, goal.inputs) };
  }

  async #apply(goal, { op, old, inputs }) {
    const { kind, name, protect, provider } = goal;
    if (op === "read") return this.#get(goal, old);
    if (op === "same") return this.#save(old, { ...old, inputs, protect, provider });
    this.steps.push({ name, kind, op, old, inputs });
    const save = ({ id, outputs }, initError) => {
      const entry = { kind, name, id, inputs, outputs: overWire(outputs), protect, provider, initError, lineage: {} };
      if (op !== "update") return this.#succeed(old, entry);
      // After a partly failed update the engine keeps the old inputs, so that the next run shows the change again.
      this.#save(old, { ...entry, id: old.id, inputs: initError ? old.inputs : inputs, lineage: old.lineage });
    };
    const target = this.#target(goal);
    if (this.dryRun) {
      await this.#process(goal).previewChange(target);
      return save(old ?? { id: "", outputs: {} }, false);
    }
    const news = overWire(inputs);
    try {
      const result = await (op === "update"
        ? this.#process(goal).update(target, old.id, overWire(old.outputs), news)
        : this.#process(goal).create(target, news));
      save(result, false);
    } catch (error) {
      if (partialState(error)) save(partialState(error), true);
      throw error;
    }
  }

  /** A replaced entry stays in state until its delete, which waits for a run in which nothing fails. */
  #succeed(old, entry) {
    if (old) this.#save(old, { ...old, pendingDelete: true });
    this.#save(undefined, entry);
  }

  async #get(goal, old) {
    const { kind, name, provider, get: id } = goal;
    const found = await this.#process(goal).read(this.#target(goal), id, {});
    if (!found) throw new Error(`resource '${id}' does not exist`);
    const outputs = overWire(found.outputs);
    const entry = { kind, name, id: found.id, inputs: {}, outputs, provider, external: true, lineage: {} };
    if (old && !old.external && old.id !== id) this.#displaced.push({ ...old, pendingDelete: true });
    this.#save(old, entry);
  }

  #delete(old) {
    const { name, kind } = old;
    return this.#attempt(old, "delete", async () => {
      if (old.protect && !old.pendingDelete) throw new Error(`resource ${name} cannot be deleted: it is protected`);
      if (old.external) return this.#save(old, undefined);
      this.steps.push({ name, kind, op: "delete", old });
      if (!this.dryRun) await this.#process(old).delete(this.#target(old), old.id, overWire(old.outputs));
      this.#save(old, undefined);
    });
  }

  async #refresh(old) {
    const found = await this.#process(old).read(this.#target(old), old.id, overWire(old.outputs));
    const next = found && { ...old, ...overWire(found), initError: false };
    // The engine asks how the old inputs differ from what is there now, without a check.
    if (next && !old.external) await this.#diff(next, old.inputs);
    this.#save(old, next);
  }
}

module.exports = { Deployment, liveEntry };
