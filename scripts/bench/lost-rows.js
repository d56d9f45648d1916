// What becomes of a row that someone adds in the seconds before a PUT, while reads lag. It runs on the virtual clock.
require("tsx/cjs");
require("../lib/isolate");
const { FastStack } = require("../../tests/support/fast-stack");
const { record } = require("../../tests/support/inputs");
const { withVirtualSandbox } = require("../../tests/support/virtual-sandbox");

const [LAG_MS, LATENCY_MS, TRIES] = [6000, 100, 1000];
const PROGRAM = [
  { kind: "DnsRecord", name: "mx", inputs: record("@", "MX", ["10 a.example.net", "20 b.example.net"]) },
];

/** Runs the program. The outside row comes `writeAt` ms after the run's start, or before it if that is below zero. */
function attempt(behaviour, writeAt) {
  return withVirtualSandbox({ lagMs: LAG_MS, latencyMs: LATENCY_MS, ...behaviour }, async (sandbox) => {
    const stack = new FastStack(sandbox);
    const write = () => sandbox.zone.addWithLag("theirs", "TXT", "their-token");
    sandbox.zone.add("www", "A", "192.0.2.1");
    if (writeAt < 0) {
      write();
      stack.pause(-writeAt);
    } else if (writeAt !== undefined) setTimeout(write, writeAt);
    const startedAt = Date.now();
    const { messages, errors } = await stack.up(PROGRAM);
    const isNamed = [...messages, ...errors].some(({ text, message }) => (text ?? message).includes("their-token"));
    const isThere = sandbox.zone.values("theirs", "TXT").length > 0;
    return {
      putAt: sandbox.writes()[0].at - startedAt,
      outcome: isThere ? (isNamed ? "put back" : "kept") : isNamed ? "lost, and named" : "lost in silence",
    };
  });
}

async function main() {
  const shares = {};
  for (const lagForm of ["fixed", "random"]) {
    const { putAt } = await attempt({ lagForm });
    const counts = { kept: 0, "put back": 0, "lost, and named": 0, "lost in silence": 0 };
    for (let seed = 1; seed <= TRIES; seed++)
      counts[(await attempt({ lagForm, seed }, putAt - (LAG_MS * seed) / TRIES)).outcome]++;
    shares[lagForm] = Object.fromEntries(
      Object.entries(counts).map(([key, count]) => [key, `${(100 * count) / TRIES}%`]),
    );
  }
  console.log(`${TRIES} outside rows, spread evenly over the ${LAG_MS} ms before a PUT, under that much lag:`);
  console.table(shares);
}

void main();
