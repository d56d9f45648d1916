// Plays one history on the fast driver. Afterwards all faults end, and the user follows the stated remedies until
// the stack is up, settled and at last destroyed.
const { FastStack } = require("../support/fast-stack");
const { withVirtualSandbox } = require("../support/virtual-sandbox");
const { injectFaults, leavesDoubt } = require("./faults");
const { Judge, Violation } = require("./judge");
const { OUTSIDERS } = require("./outsiders");
const { remedyFor } = require("./remedies");
const { SANDBOX, furnish } = require("./resources");
const { User } = require("./user");

const PAUSE_MS = 60_000;
const MOST_RUNS = 20;

const circle = (error) => new Violation("remedies", `the remedies go round in a circle: ${error?.message}`);

class Player {
  /** Steps, as text, and the commands that they led to. */
  log = [];
  #errors = [];

  constructor(sandbox, history, startRun) {
    furnish(sandbox);
    const stack = new FastStack(sandbox, { chained: history.chained, startRun });
    const user = new User(sandbox, stack, history.slots);
    Object.assign(this, { sandbox, history, stack, user, judge: new Judge(sandbox, user) });
  }

  async play() {
    const { deployed, steps } = this.history;
    for (const step of deployed ? [{ do: "up" }, ...steps] : steps) await this.#take(step);
    this.log.push("From here on, nothing goes wrong.");
    await this.#take({ do: "outsider", change: "delivers orders again" });
    await this.#insist({ do: "up" });
    if (this.judge.staleKinds.size > 0) await this.#insist({ do: "up", refresh: true });
    const program = this.user.program();
    this.stack.pause(PAUSE_MS);
    await this.#command({ command: "preview", program, mustBeEmpty: true }, () =>
      this.stack.preview(program, { refresh: true }),
    );
    await this.#insist({ do: "destroy" });
  }

  async #take(step) {
    const { stack, user } = this;
    this.log.push({ step });
    stack.pause(PAUSE_MS);
    switch (step.do) {
      case "up":
        return this.#up(step);
      case "refresh":
      case "destroy":
        return this.#command({ command: step.do }, () => stack[step.do](), step.faults);
      case "outsider":
        return this.#letOutsider(step.change);
      case "follow the remedies":
        for (const error of this.#errors.splice(0)) await this.#follow(error, this.#remedyFor(error, []));
        return;
      default:
        return user.edit(step);
    }
  }

  /** As the CLI does: a preview, and the update only if that passes. Faults hit the update. */
  async #up({ refresh, failsElsewhere, faults }) {
    const { stack } = this;
    const program = this.user.program({ failsElsewhere });
    const preview = await this.#command({ command: "preview", program }, () => stack.preview(program, { refresh }));
    if (!preview.ok) return preview;
    return this.#command({ command: "up", program, preview }, () => stack.up(program, { refresh }), faults);
  }

  async #command(details, start, faults) {
    const { sandbox, stack, judge, user } = this;
    const hits = [];
    injectFaults(sandbox, stack, faults, (fault, request) => {
      hits.push({ fault, request });
      if (fault.meanwhile) this.#letOutsider(fault.meanwhile, request);
    });
    const first = sandbox.requests.length;
    try {
      return await judge.watch(details, start);
    } finally {
      sandbox.clearFaults();
      const { result } = judge.run;
      const requests = sandbox.requests.slice(first);
      for (const request of requests.filter(({ method }) => method === "POST"))
        if (result?.killed || hits.some((hit) => hit.request === request && leavesDoubt(hit.fault)))
          user.inDoubt.add(/vps|certificates|nameservers|$/.exec(request.path)[0]);
      this.#errors = [...(result?.errors ?? [])];
      this.log.push({ command: details.command, result, requests, hits });
    }
  }

  #letOutsider(change, during) {
    this.judge.watchOutsider(OUTSIDERS[change].kind, () => this.user.letOutsider(change), during);
  }

  #remedyFor({ name, op, message }, tried) {
    const { user, judge } = this;
    const goal = op === "delete" ? undefined : user.goals.find((each) => each.name === name);
    return remedyFor({ message, goal, user, tried, provenance: judge.provenance }, this.history.choice);
  }

  async #follow({ name }, remedy) {
    if (!remedy) return;
    const { stack, user } = this;
    this.log.push(`The user follows the remedy for ${name}: ${remedy.says}.`);
    if (remedy.inputs) user.change(user.goals.find((goal) => goal.name === name).slot, { inputs: remedy.inputs });
    Object.assign(stack.settings, remedy.settings);
    if (remedy.stateDelete) this.judge.watchStateDelete(() => stack.stateDelete(name));
    if (remedy.refresh) await this.#take({ do: "refresh" });
  }

  /** Rule 5: every remedy that an error states works. It may uncover another error, but not the same one. */
  async #insist(step) {
    const tried = new Map();
    let followed = new Map();
    for (let runs = 0; runs < MOST_RUNS; runs++) {
      const { ok, errors } = await this.#take(step);
      if (ok) return;
      const previous = followed;
      followed = new Map();
      for (const error of errors) {
        const key = `${error.name} ${error.message.replace(/\d+ s\b/g, "")}`;
        const last = previous.get(key);
        if (!tried.has(key)) tried.set(key, []);
        const remedy = last && !last.isGuess ? undefined : this.#remedyFor(error, tried.get(key));
        if (!remedy) {
          const problem = last ? `"${last.says}" did not help` : "no remedy that fits is stated";
          throw new Violation("remedies", `${problem}: ${error.message}`);
        }
        if (tried.get(key).filter((says) => says === remedy.says).length > 1) throw circle(error);
        tried.get(key).push(remedy.says);
        followed.set(key, remedy);
        await this.#follow(error, remedy);
      }
    }
    throw circle(this.#errors[0]);
  }
}

/** Gives `{ rule, message, log }` for the first rule that the history breaks, or only the `log`. */
function play(history, startRun) {
  return withVirtualSandbox({ ...SANDBOX, ...history.behaviour }, async (sandbox) => {
    const player = new Player(sandbox, history, startRun);
    try {
      await player.play();
      return { log: player.log };
    } catch (error) {
      const broken = error instanceof Violation ? error : { rule: "crash", message: error.stack };
      return { rule: broken.rule, message: broken.message, log: player.log };
    }
  });
}

module.exports = { play };
