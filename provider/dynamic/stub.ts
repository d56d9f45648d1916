import type * as pulumi from "@pulumi/pulumi";

const METHODS = ["configure", "check", "diff", "create", "read", "update", "delete"];
const stubs = new Map<string, pulumi.dynamic.ResourceProvider>();

/**
 * The provider that Pulumi serializes into each resource's state. Refresh and delete run the saved text, so it only
 * forwards to the installed package. It is built from a string, which no compiler or bundler rewrites.
 */
export function stubFor(kind: string): pulumi.dynamic.ResourceProvider {
  let stub = stubs.get(kind);
  if (!stub) {
    const methods = METHODS.map(
      (method) =>
        `${method}: function (...args) { return require("pulumi-mijnhost/runtime").providerFor("${kind}").${method}(...args); }`,
    );
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- see above
    stub = (new Function(`return { ${methods.join(", ")} };`) as () => pulumi.dynamic.ResourceProvider)();
    stubs.set(kind, stub);
  }
  return stub;
}
