// The only place where the drivers call into provider/. Each call is the one that an adapter makes for the engine.
const { check } = require("../../provider/framework/engine/check");
const { hasWork } = require("../../provider/framework/engine/compare");
const crud = require("../../provider/framework/engine/crud");
const { awaitOwnPlan } = require("../../provider/framework/engine/deferred");
const { diff } = require("../../provider/framework/engine/diff");
const { perform, resourceName } = require("../../provider/framework/engine/operation");
const { Run } = require("../../provider/framework/engine/run");
const { resourceOf } = require("../../provider/resources");

/** A plan must go by the values in state, and never by which objects hold them. So in tests, each plan gets copies. */
function planningOnCopies(resource) {
  const copyOf = (context) =>
    Object.create(context, {
      state: { value: structuredClone(context.state) },
      before: { value: structuredClone(context.before) },
      lock: { value: (...mutexes) => context.lock(...mutexes).then(copyOf) },
    });
  return { ...resource, plan: (context) => resource.plan(copyOf(context)) };
}

/**
 * What one `pulumi` command is to the provider: a process with nothing remembered. Every call starts with the
 * resource's `{ kind, name, log }`. With `canDefer` it is the plugin's, in which a plan may go on after check or diff.
 */
function startRun(settings, timeoutSeconds, peers, { canDefer = false } = {}) {
  const run = new Run(settings, peers);
  const call =
    (work) =>
    ({ kind, name, ...rest }, ...args) => {
      const about = { resource: planningOnCopies(resourceOf(kind)), name: resourceName(kind, name) };
      return perform(run, { ...about, timeoutSeconds, canDefer, ...rest }, (operation) => work(operation, ...args));
    };
  return {
    /** Gives `{ inputs, failures }`. */
    check: call(check),
    /** Gives "same", "update" or "replace". */
    async diff(subject, id, outputs, news) {
      const difference = await call(diff)(subject, id, outputs, news);
      return difference.replaces.length > 0 ? "replace" : hasWork(difference) ? "update" : "same";
    },
    /** The create or update of a preview, which only the plugin gets. */
    previewChange: (subject) => canDefer && call(awaitOwnPlan)(subject),
    /** Create and update give `{ id, outputs }`. */
    create: call(crud.create),
    update: call(crud.update),
    /** Gives `{ id, outputs, inputs }`, or undefined for gone. */
    read: call(crud.read),
    delete: call(crud.remove),
    cancel: () => run.cancel(),
  };
}

const overWire = (value) => JSON.parse(JSON.stringify(value));

/** Gives a function by which each process joins one topic. */
function topic() {
  const answers = new Map();
  return function join() {
    const self = {
      listen: async (answer) => Boolean(answers.set(self, answer)),
      ask: (question) =>
        Promise.all(
          [...answers]
            .filter(([other]) => other !== self)
            .map(([, answer]) => answer(overWire(question)).then(overWire)),
        ),
    };
    return self;
  };
}

/** Gives each process of one command its `peers`, who hear each other as they do through their sockets. */
function meetingPlace() {
  const [objects, plans] = [topic(), topic()];
  return () => ({ objects: objects(), plans: plans() });
}

/** The `{ id, outputs }` that a failed create or update asks the engine to save, if any. */
const partialState = (error) => (error instanceof crud.Unfinished ? error.result : undefined);

module.exports = { meetingPlace, partialState, resourceOf, startRun };
