// Moves this process's clock by TEST_CLOCK_SHIFT_MS. It keeps running, and timers are as they were.
const RealDate = Date;
const now = () => RealDate.now() + Number(process.env.TEST_CLOCK_SHIFT_MS ?? 0);

globalThis.Date = new Proxy(RealDate, {
  construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
  get: (_, key) => (key === "now" ? now : RealDate[key]),
});
