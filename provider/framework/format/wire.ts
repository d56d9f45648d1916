// Names that are part of the saved state. The SDK needs them without loading the rest.
export const PRIVATE_OUTPUT = "__mijnhost";
export const DELETE_OUTPUT = "__mijnhostDelete";
export const RECORDS_INPUT = "dnsRecords";
export const ON_DELETE_INPUT = "onDelete";
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** How the engine marks a secret in a provider's answer. */
export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";

export const dynamicToken = (kind: string): string => `pulumi-nodejs:dynamic/mijnhost:${kind}`;
export const pluginToken = (name: string): string => `mijnhost:index:${name}`;
