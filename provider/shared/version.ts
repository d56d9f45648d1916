// eslint-disable-next-line @typescript-eslint/no-require-imports -- resolves alike from source and from dist
export const VERSION = (require("pulumi-mijnhost/package.json") as { version: string }).version;
