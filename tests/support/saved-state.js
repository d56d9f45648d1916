// Reads what the real CLI saves, for the model of the engine.

const SIGNATURE = "4dabf18193072939515e22adb298388d";

/** An exported secret holds its text. One in a state file is encrypted, and is left out. */
const revealed = (values = {}) =>
  JSON.parse(JSON.stringify(values), (_, value) =>
    value?.[SIGNATURE] ? value.plaintext && JSON.parse(value.plaintext) : value,
  );

function entriesOf({ resources = [] }) {
  return resources
    .filter(({ type }) => !type.startsWith("pulumi:"))
    .map((resource) => ({
      kind: resource.type.split(":").at(-1),
      name: resource.urn.split("::")[3],
      id: resource.id,
      inputs: revealed(resource.inputs),
      outputs: revealed(resource.outputs),
      protect: resource.protect,
      external: resource.external,
      pendingDelete: resource.delete,
      initError: resource.initErrors !== undefined,
      lineage: {},
    }));
}

module.exports = { entriesOf };
