// Time that jumps to the next timer whenever nothing else can run, so that an hour of polling takes milliseconds.
const { setImmediate: nextTurn, setTimeout: realTimeout } = require("node:timers");
const FakeTimers = require("@sinonjs/fake-timers");

const START = Date.UTC(2027, 0, 1);
const IDLE_TURNS = 5000;

class VirtualClock {
  #clock = FakeTimers.install({
    now: START,
    toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"],
    // gRPC's own housekeeping may end while a virtual clock is installed.
    shouldClearNativeTimers: true,
  });
  #realWork = new Set();
  #lastInTurn = Promise.resolve();

  /** Time stands still during real work, such as cryptography. */
  #hold(work) {
    const done = work.catch(() => undefined).then(() => this.#realWork.delete(done));
    this.#realWork.add(done);
    return work;
  }

  /** Threads end in any order, so their results are given one by one, in the order in which the work began. */
  inTurn(work) {
    this.#lastInTurn = Promise.allSettled([this.#lastInTurn, work]).then(() => new Promise(nextTurn));
    return this.#hold(this.#lastInTurn.then(() => work));
  }

  /** The result arrives at a fixed moment, also if it was there already. */
  async during(work) {
    this.#hold(work);
    await new Promise((resolve) => setTimeout(resolve, 1));
    return work;
  }

  /** Runs one process until `work` is done or `isOver` says so. Its timers end with it. */
  async run(work, isOver = () => false) {
    let done = false;
    const end = () => (done = true);
    work.then(end, end);
    for (let idle = 0; ;) {
      await new Promise(nextTurn);
      if (this.#realWork.size > 0) await Promise.all(this.#realWork);
      else if (done || isOver()) break;
      else if (this.#clock.countTimers() > 0) this.#clock.next();
      else if (++idle < IDLE_TURNS) await new Promise((resolve) => realTimeout(resolve, 1));
      else throw new Error("The run is stuck: it has not ended, and waits for no timer.");
    }
    this.skip(0);
    return done ? work : undefined;
  }

  /** Lets time pass between two processes. */
  skip(ms) {
    const now = Date.now() + ms;
    this.#clock.reset();
    this.#clock.setSystemTime(now);
  }

  uninstall() {
    this.#clock.uninstall();
  }
}

module.exports = { VirtualClock };
