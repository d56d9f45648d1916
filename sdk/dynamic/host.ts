// What the process that Pulumi starts for dynamic providers needs. Its own errors would not say what to do.
import { createRequire } from "node:module";
import { join } from "node:path";
import { refusal } from "../errors";
import { isMocked, isStartedByPulumi } from "../pulumi-internals";

const projectFolder = process.cwd();

function isReachable(): boolean {
  try {
    createRequire(join(projectFolder, "index.js")).resolve("pulumi-mijnhost/runtime");
    return true;
  } catch {
    return false;
  }
}

export function refuseUnfitHost(): void {
  if (process.versions.bun && !isMocked()) {
    throw refusal(
      'Pulumi cannot run dynamic providers on Bun. Set `runtime: nodejs` in Pulumi.yaml, or import from "pulumi-mijnhost/plugin".',
    );
  }
  if (isStartedByPulumi() && !isReachable()) {
    throw refusal(
      `Pulumi loads the provider from ${projectFolder}, where pulumi-mijnhost is not installed. Add it as a direct dependency of that project, even if only a library uses it.`,
    );
  }
}
