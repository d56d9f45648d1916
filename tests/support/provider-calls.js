// The only place where the drivers call into provider/. Each call is the one that an adapter makes for the engine.
const { check } = require("../../dist/provider/framework/check");
const { diff } = require("../../dist/provider/framework/diff");
const { Unfinished } = require("../../dist/provider/framework/lifecycle");
const operations = require("../../dist/provider/framework/operations");
const { Session } = require("../../dist/provider/framework/session");
const { resourceOf } = require("../../dist/provider/resources");

/**
 * What one `pulumi` command is to the provider: a process with nothing remembered. Every call starts with the
 * resource's `{ kind, name, log }`.
 */
function startRun(settings, timeoutSeconds) {
  const session = new Session(settings);
  const context = (log) => session.context(log, timeoutSeconds);
  return {
    session,
    context,
    /** Gives `{ inputs, failures }`. */
    check: ({ kind, name, log }, olds, news) =>
      check(resourceOf(kind), { owner: name, olds, news, contextWith: context, log }),
    /** Gives "same", "update" or "replace". */
    async diff({ kind, log }, id, outputs, news) {
      const { changed, replaces, outstanding } = await diff(resourceOf(kind), context(log), id, outputs, news);
      return replaces.length > 0 ? "replace" : outstanding || changed.length > 0 ? "update" : "same";
    },
    /** Create and update give `{ id, outputs }`. */
    create: ({ kind, log }, news) => operations.create(resourceOf(kind), context(log), news),
    update: ({ kind, log }, id, outputs, news) => operations.update(resourceOf(kind), context(log), id, outputs, news),
    /** Gives `{ id, outputs, inputs }`, or undefined for gone. */
    read: ({ kind, log }, id, outputs) => operations.read(resourceOf(kind), context(log), id, outputs),
    delete: ({ kind, log }, id, outputs) => operations.remove(resourceOf(kind), context(log), id, outputs),
    cancel: () => session.cancel(),
  };
}

/** The `{ id, outputs }` that a failed create or update asks the engine to save, if any. */
const partialState = (error) => (error instanceof Unfinished ? { id: error.id, outputs: error.outputs } : undefined);

module.exports = { partialState, resourceOf, startRun };
