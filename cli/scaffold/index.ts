// The files around a program that make it a Pulumi project. `init` and `import` share them.
import { basename, resolve } from "node:path";
import { Files, json } from "./files";
import { MANIFEST, packOwnPackage } from "./own-package";

/** The package is on no registry, and new package managers refuse git URLs. So the project holds its own copy. */
export const TARBALL = `vendor/${MANIFEST.name}-${MANIFEST.version}.tgz`;

const PLUGINS = `plugins:
  providers:
    - name: mijnhost
      path: plugin
`;

/** Pulumi wants the plugin's folder before `pulumi install` has made node_modules, so the project holds this instead. */
const LAUNCHER = {
  "plugin/pulumi-resource-mijnhost": `#!/bin/sh
exec node "$(dirname "$0")/../node_modules/${MANIFEST.name}/bin/pulumi-resource-mijnhost" "$@"
`,
};

/** A project's name is also its package's name and its config namespace, and these are in use as one or the other. */
const TAKEN_NAMES = ["pulumi", "pulumi-nodejs", "mijnhost", MANIFEST.name, "typescript", "node_modules"];

/** Pulumi allows 100 characters. */
const LONGEST_NAME = 100;

export function projectName(folder: string): string {
  const name =
    basename(resolve(folder))
      .toLowerCase()
      .replace(/[^a-z0-9_-]+/g, "-")
      .replace(/^[^a-z]+/, "")
      .slice(0, LONGEST_NAME) || "mijnhost";
  return TAKEN_NAMES.includes(name) ? `${name}-project` : name;
}

export function scaffold(folder: string, { description, plugin }: { description: string; plugin?: boolean }): Files {
  const name = projectName(folder);
  return {
    "Pulumi.yaml": `name: "${name}"\nruntime: nodejs\ndescription: ${description}\n${plugin ? PLUGINS : ""}`,
    "package.json": json({
      name,
      private: true,
      main: "index.ts",
      dependencies: { ...MANIFEST.peerDependencies, [MANIFEST.name]: `file:${TARBALL}` },
      devDependencies: { "@types/node": "^24.0.0", typescript: "^5.0.0" },
    }),
    "tsconfig.json": json({
      // Older Pulumi SDKs fill in a moduleResolution that does not go with this module.
      compilerOptions: {
        strict: true,
        target: "ES2022",
        module: "Node16",
        moduleResolution: "Node16",
        skipLibCheck: true,
      },
    }),
    // A surrounding repository may well ignore tarballs, and `npm ci` needs this one.
    ".gitignore": "node_modules/\n!/vendor/\n!/vendor/*.tgz\n",
    [TARBALL]: packOwnPackage,
    ...(plugin && LAUNCHER),
  };
}
