// Rule 6: what `mijnhost review` calls free of loss and charge is so.
const { review: reviewOf } = require("../../../cli/review/review");
const { pluginToken } = require("../../../provider/framework/format/wire");
const { isUnforeseeable } = require("./announcement");

/** A preview of the model, as `pulumi preview --json --show-replacement-steps` prints it for the plugin. */
function asJson({ steps, messages }) {
  const urn = ({ kind, name }) => `urn:pulumi:dev::project::${pluginToken(kind)}::${name}`;
  return {
    steps: steps.map((step) => ({
      op: step.op === "delete" && step.old.pendingDelete ? "delete-replaced" : step.op,
      urn: urn(step),
      oldState: step.old,
      newState: step.inputs && { inputs: step.inputs, outputs: {} },
    })),
    diagnostics: messages.map((message) => ({ urn: urn(message), severity: "info", message: message.text })),
    changeSummary: {},
  };
}

const reviewed = (preview) => reviewOf(asJson(preview));

/** Our own values may make way for at least as many new ones. A run that fails may stop between the two. */
function isLoss(scene, effect) {
  const { run, provenance } = scene;
  const { verb, thing, wasTheirs } = effect;
  if (verb === "made" || verb === "changed") return false;
  if (thing.is !== "value") return true;
  if (isUnforeseeable(scene, effect)) return false;
  const sizeIn = (things) =>
    [...things.values()].filter(({ name, type }) => name === thing.name && type === thing.type).length;
  return (
    wasTheirs || (run.result.ok && run.racedKinds.size === 0 && sizeIn(provenance.things) < sizeIn(run.thingsBefore))
  );
}

function* review(scene) {
  const { command, preview, effects, charges, thingsBefore } = scene.run;
  if (command !== "up") return;
  const { losses, cost } = reviewed(preview);
  for (const effect of losses.length === 0 ? effects : [])
    if (isLoss(scene, effect)) yield `${effect.verb} ${effect.thing.key} after a review without a loss`;
  if (cost.charges.length > 0) return;
  for (const { description } of charges) yield `charged for ${description} after a review without a charge`;
  for (const { key, cancelled } of thingsBefore.values())
    if (cancelled && scene.provenance.things.get(key)?.cancelled === false)
      yield `took the ${key} back after a review without a charge`;
}

module.exports = { asJson, review, reviewed };
