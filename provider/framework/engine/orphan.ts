import { fstatSync } from "node:fs";

const PARENT_CHECK_MS = 200;

/** A provider that outlived a killed CLI would carry on buying and writing, with nobody to save its state. */
export function exitWithEngine(): void {
  const exit = () => process.exit(1);
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && exit(), PARENT_CHECK_MS).unref();
  // A shell wrapper may stand between us and the engine, whose end of our stdin closes when it dies.
  const stdin = fstatSync(0);
  if (stdin.isFIFO() || stdin.isSocket()) process.stdin.on("end", exit).on("error", exit).resume();
}
