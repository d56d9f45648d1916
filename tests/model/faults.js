// Turns the faults of a history's step into the sandbox's.

/** The service refuses with these before it does anything. */
const REFUSALS = [400, 403, 429];

function filterFor(on, sandbox) {
  const earlier = sandbox.requests.length;
  const hasWritten = () => sandbox.requests.slice(earlier).some(({ method }) => method !== "GET");
  return {
    request: () => true,
    write: (method) => method !== "GET",
    "read after a write": (method) => method === "GET" && hasWritten(),
  }[on];
}

function answerFor(answer) {
  if (typeof answer === "number") return { status: answer };
  if (answer === "Ctrl-C") return undefined;
  return answer === "kill" ? "hang" : answer;
}

/** `onHit` gets the fault and the request that it hit. */
function injectFaults(sandbox, stack, faults = [], onHit = () => {}) {
  for (const fault of faults) {
    const { on, skip, times, answer, afterEffect } = fault;
    sandbox.inject({
      when: filterFor(on, sandbox),
      skip,
      times,
      answer: answerFor(answer),
      afterEffect: afterEffect && !REFUSALS.includes(answer),
      onHit(request) {
        onHit(fault, request);
        if (answer === "kill") stack.kill();
        if (answer === "Ctrl-C") stack.interrupt();
      },
    });
  }
}

const leavesDoubt = ({ answer }) => !REFUSALS.includes(answer);

module.exports = { REFUSALS, injectFaults, leavesDoubt };
