import { MijnHostError } from "./errors";

/** Every setting, for the stack config, the `Provider` classes, `schema.json` and the docs. */
export const SETTINGS = {
  apiKey: { env: "MIJNHOST_API_KEY", type: "string", secret: true, description: "The API key of the account." },
  baseUrl: {
    env: "MIJNHOST_BASE_URL",
    type: "string",
    secret: false,
    description: "The API's address, by default `https://mijn.host/api/v2`. Plain http is allowed to loopback only.",
  },
  pollInterval: {
    env: "MIJNHOST_POLL_INTERVAL",
    type: "number",
    secret: false,
    description:
      "Seconds between polls; it also scales retry and settle waits. By default polls back off from 1 to 16 seconds.",
  },
  requestTimeout: {
    env: "MIJNHOST_REQUEST_TIMEOUT",
    type: "number",
    secret: false,
    description: "Seconds to wait for one answer, by default 60.",
  },
  readOnly: {
    env: "MIJNHOST_READ_ONLY",
    type: "boolean",
    secret: false,
    description: "Send nothing but GET. It holds when either the config or the environment says true.",
  },
  proxyUrl: {
    env: "MIJNHOST_PROXY_URL",
    type: "string",
    secret: true,
    description: "An HTTP proxy to tunnel through. By default `HTTPS_PROXY` and `NO_PROXY` apply.",
  },
  ignoreOrders: {
    env: "MIJNHOST_IGNORE_ORDERS",
    type: "string",
    secret: false,
    description: "Comma-separated ids of open orders and unused certificate packages that are not this stack's.",
  },
} as const;

export type SettingName = keyof typeof SETTINGS;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** Settings as given. What is missing comes from the environment. */
export type GivenSettings = Partial<Record<SettingName, string | number | boolean>>;

export interface Settings {
  apiKey: string;
  baseUrl: string;
  pollInterval?: number;
  requestTimeout: number;
  readOnly: boolean;
  proxyUrl?: string;
  ignoreOrders: string[];
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function invalid(name: SettingName, problem: string): MijnHostError {
  return new MijnHostError(`mijnhost:${name} (or ${SETTINGS[name].env}) ${problem}`);
}

/** Drops the spaces, BOM and quotes that come along from .env files and the clipboard. */
function tidy(value: string | number | boolean | undefined): string | undefined {
  return (
    String(value ?? "")
      .trim()
      .replace(/^(["'])(.*)\1$/s, "$2")
      .trim() || undefined
  );
}

function readKey(key: string | undefined): string {
  if (key === undefined)
    throw invalid("apiKey", "is not set. Run `pulumi config set --secret mijnhost:apiKey`, or export the variable.");
  if (!/^[\x21-\x7e]+$/.test(key))
    throw invalid("apiKey", "holds a space, line break or other character that no key has. Copy the key again.");
  return key;
}

function readUrl(name: SettingName, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    throw invalid(name, "must be a URL that starts with https:// or http://.");
  return url;
}

function readBaseUrl(text = "https://mijn.host/api/v2"): string {
  const url = readUrl("baseUrl", text);
  if (url.protocol === "http:" && !LOOPBACK.test(url.hostname))
    throw invalid("baseUrl", "would send the key unencrypted. Use https; plain http is for loopback only.");
  if (url.username || url.password || url.search)
    throw invalid("baseUrl", "must hold no credentials or query. Put the key in apiKey.");
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function readSeconds(name: SettingName, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= 3600))
    throw invalid(name, `is "${text}". Give a number of seconds above 0 and up to 3600.`);
  return seconds;
}

export function readReadOnly(value: GivenSettings["readOnly"]): boolean {
  const text = tidy(value) ?? "false";
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw invalid("readOnly", `is "${text}". Give true or false.`);
}

export function resolveSettings(given: GivenSettings, env: Record<string, string | undefined> = process.env): Settings {
  const get = (name: SettingName) => tidy(given[name]) ?? tidy(env[SETTINGS[name].env]);
  const proxyUrl = get("proxyUrl");
  return {
    apiKey: readKey(get("apiKey")),
    baseUrl: readBaseUrl(get("baseUrl")),
    pollInterval: readSeconds("pollInterval", get("pollInterval")),
    requestTimeout: readSeconds("requestTimeout", get("requestTimeout")) ?? 60,
    readOnly: [given.readOnly, env[SETTINGS.readOnly.env]].map(readReadOnly).includes(true),
    proxyUrl: proxyUrl && readUrl("proxyUrl", proxyUrl).href,
    ignoreOrders: get("ignoreOrders")?.match(/[\w-]+/g) ?? [],
  };
}
