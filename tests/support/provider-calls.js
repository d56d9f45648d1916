// The only place where the drivers call into provider/. Each call is the one that an adapter makes for the engine.
const { check } = require("../../provider/framework/check");
const { hasWork } = require("../../provider/framework/compare");
const crud = require("../../provider/framework/crud");
const { awaitDeferred } = require("../../provider/framework/deferred");
const { diff } = require("../../provider/framework/diff");
const { perform, resourceName } = require("../../provider/framework/operation");
const { Run } = require("../../provider/framework/run");
const { resourceOf } = require("../../provider/resources");

/**
 * What one `pulumi` command is to the provider: a process with nothing remembered. Every call starts with the
 * resource's `{ kind, name, log }`. With `canDefer` it is the plugin's, in which a plan may go on after check or diff.
 */
function startRun(settings, timeoutSeconds, peers, { canDefer = false } = {}) {
  const run = new Run(settings, peers);
  const call =
    (operation) =>
    ({ kind, name, ...rest }, ...args) =>
      perform(
        run,
        { resource: resourceOf(kind), name: resourceName(kind, name), timeoutSeconds, canDefer, ...rest },
        (context) => operation(context, ...args),
      );
  const awaitPlans = (subject, isPreview) => canDefer && call(awaitDeferred)(subject, isPreview);
  const change =
    (operation) =>
    async (subject, ...args) => {
      await awaitPlans(subject, false);
      return call(operation)(subject, ...args);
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
    previewChange: (subject) => awaitPlans(subject, true),
    /** Create and update give `{ id, outputs }`. */
    create: change(crud.create),
    update: change(crud.update),
    /** Gives `{ id, outputs, inputs }`, or undefined for gone. */
    read: call(crud.read),
    delete: change(crud.remove),
    cancel: () => run.cancel(),
  };
}

/** Gives each process of one command its `peers`, who hear each other as they do through their sockets. */
function meetingPlace() {
  const answers = new Map();
  const overWire = (value) => JSON.parse(JSON.stringify(value));
  return function peers() {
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

/** The `{ id, outputs }` that a failed create or update asks the engine to save, if any. */
const partialState = (error) => (error instanceof crud.Unfinished ? error.result : undefined);

module.exports = { meetingPlace, partialState, resourceOf, startRun };
