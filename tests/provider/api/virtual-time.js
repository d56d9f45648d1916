// A virtual clock beside real loopback sockets: time jumps to the next timer whenever no request is in flight.
const timers = require("node:timers/promises");
const axios = require("axios");

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

const virtualDelay = (ms, value, { signal } = {}) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => (clearTimeout(timer), reject(signal.reason));
    const timer = setTimeout(() => (signal?.removeEventListener("abort", abort), resolve(value)), ms);
    signal?.addEventListener("abort", abort, { once: true });
  });

/** `work` gets an object whose `most` is the largest number of requests that were in flight at once. */
async function inVirtualTime(work) {
  const flight = { now: 0, most: 0 };
  const send = axios.request;
  jest.useFakeTimers({ doNotFake: ["nextTick", "setImmediate", "queueMicrotask", "performance", "hrtime"] });
  const spies = [
    jest.spyOn(timers, "setTimeout").mockImplementation(virtualDelay),
    jest.spyOn(axios, "request").mockImplementation((config) => {
      flight.most = Math.max(flight.most, ++flight.now);
      return send(config).finally(() => flight.now--);
    }),
  ];
  try {
    let ended = false;
    const result = work(flight).finally(() => (ended = true));
    result.catch(() => {});
    for (await nextTurn(); !ended; await nextTurn()) if (flight.now === 0) jest.advanceTimersToNextTimer();
    return await result;
  } finally {
    for (const spy of spies) spy.mockRestore();
    jest.useRealTimers();
  }
}

module.exports = { inVirtualTime };
