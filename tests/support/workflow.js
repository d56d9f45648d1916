// The nightly job of docs/pipelines.md, read from that page.
const fs = require("node:fs");
const path = require("node:path");

const page = fs.readFileSync(path.join(__dirname, "../../docs/pipelines.md"), "utf8");
const steps = /^ {2}deploy:[^]*?^ {4}steps:\n([^]*?)^ {2}check:/m
  .exec(page)[1]
  .split(/^ {6}- /m)
  .map((text) => Object.fromEntries([...text.matchAll(/^\s*(id|if|run): (.*)$/gm)].map((match) => match.slice(1))))
  .filter(({ run }) => run);

/** As in GitHub Actions, a step is skipped after a failure unless its condition asks for the job's status. */
function isRun({ if: condition = "true" }, outcomes, green) {
  const expression = condition.replace(/^\$\{\{|\}\}$/g, "");
  const evaluate = new Function("github", "steps", "cancelled", `return ${expression}`);
  return (green || expression.includes("cancelled()")) && evaluate({ event_name: "schedule" }, outcomes, () => false);
}

/** `pulumi` gets the arguments of each Pulumi command, and gives `{ ok, text }`. Other commands count as passed. */
async function runNight(pulumi) {
  const [outcomes, results] = [{}, []];
  const isGreen = () => results.every(({ ok }) => ok);
  for (const step of steps) {
    const [program, ...args] = step.run
      .replace('"$STACK"', "production")
      .split(" ")
      .map((word) => word.replace(/^'(.*)'$/, "$1"));
    const runs = isRun(step, outcomes, isGreen());
    const result = runs && program === "pulumi" ? await pulumi(args) : undefined;
    if (result) results.push(result);
    outcomes[step.id] = { outcome: !runs ? "skipped" : result?.ok === false ? "failure" : "success" };
  }
  return { green: isGreen(), results, text: results.map(({ text }) => text).join("\n") };
}

module.exports = { runNight };
