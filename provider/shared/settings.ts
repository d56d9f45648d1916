import { MijnHostError } from "./errors";

/** Every setting, for the stack config, the `Provider` classes, `schema.json` and the docs. */
export const SETTINGS = {
  apiKey: { env: "MIJNHOST_API_KEY", type: "string", secret: true, description: "The API key of the account." },
  baseUrl: {
    env: "MIJNHOST_BASE_URL",
    type: "string",
    secret: false,
    description:
      "The API's address, by default `https://mijn.host/api/v2`. Plain http is allowed only for a loopback address, such as the sandbox's.",
  },
  pollInterval: {
    env: "MIJNHOST_POLL_INTERVAL",
    type: "number",
    secret: false,
    description:
      "The number of seconds between two looks at something that the provider waits for, such as an order. It also scales the waits before a retry and between reads of a zone. By default, the interval grows from 1 to 16 seconds.",
  },
  requestTimeout: {
    env: "MIJNHOST_REQUEST_TIMEOUT",
    type: "number",
    secret: false,
    description: "The number of seconds to wait for one response. The default is 60.",
  },
  readOnly: {
    env: "MIJNHOST_READ_ONLY",
    type: "boolean",
    secret: false,
    description:
      "If true, the provider changes nothing: it sends only GET requests to the API, and creates nothing at an ACME authority. It is on when either the config or the environment sets it to true.",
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
    description:
      "The ids of open orders and unused certificate packages that do not belong to this stack, with commas between them. An order that may duplicate one of these is otherwise refused.",
  },
  requestsPerMinute: {
    env: "MIJNHOST_REQUESTS_PER_MINUTE",
    type: "number",
    secret: false,
    description:
      "The most requests to send in a minute, evenly spaced. By default, the provider slows down only after the API answers 429.",
  },
  responseMap: {
    env: "MIJNHOST_RESPONSE_MAP",
    type: "string",
    secret: false,
    description: "JSON that says which keys of the API's answers hold which facts, as `mijnhost doctor` proposes it.",
  },
  adoptMatching: {
    env: "MIJNHOST_ADOPT_MATCHING",
    type: "boolean",
    secret: false,
    description:
      "If true, each new resource adopts the object that the account already holds for its declaration. Set the environment variable for one run, after state was lost or a run was killed. In stack config, which outlives that run, the setting never adopts a server, and adopts a domain only if its settings are as declared.",
  },
  sshKeysPath: {
    env: "MIJNHOST_SSH_KEYS_PATH",
    type: "string",
    secret: false,
    description:
      "The API's path for the account's SSH keys. The default, `/vps/ssh-keys`, is a guess, as no source gives that path.",
  },
  dnsServer: {
    env: "MIJNHOST_DNS_SERVER",
    type: "string",
    secret: false,
    description:
      "The one server that gets every DNS query, as `host` or `host:port`. By default the provider asks the system's resolver, and a zone's own nameservers where a cache would mislead. There is no default while `baseUrl` is on loopback.",
  },
  acmeDirectory: {
    env: "MIJNHOST_ACME_DIRECTORY",
    type: "string",
    secret: false,
    description:
      "The URL of the ACME directory for free certificates, by default Let's Encrypt's. There is no default while `baseUrl` is on loopback.",
  },
} as const;

export type SettingName = keyof typeof SETTINGS;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** Settings as given. What is missing comes from the environment. */
export type GivenSettings = Partial<Record<SettingName, string | number | boolean>>;

export const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const labelOf = (name: SettingName) => `mijnhost:${name} (or ${SETTINGS[name].env})`;

export function invalid(name: SettingName, problem: string): MijnHostError {
  return new MijnHostError(`${labelOf(name)} ${problem}`);
}

/** Drops the spaces, BOM and quotes that come along from .env files and the clipboard. */
function tidy(value: string | number | boolean | undefined): string | undefined {
  return (
    // Structured config may arrive parsed.
    (typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? ""))
      .trim()
      .replace(/^(["'])(.*)\1$/s, "$2")
      .trim() || undefined
  );
}

/** An address without a scheme is read as http. The errors never show the URL, which may hold a password. */
export function readProxyUrl(label: string, given: string): string {
  const text = tidy(given) ?? "";
  const scheme = /^([a-z][a-z0-9+.-]*):\/\//i.exec(text)?.[1]?.toLowerCase();
  // NO_PROXY holds only against a proxy from the environment.
  const bypass = label === labelOf("proxyUrl") ? "unset it" : "list the API's host in NO_PROXY";
  if (scheme !== undefined && scheme !== "http" && scheme !== "https")
    throw new MijnHostError(
      `${label} names a ${scheme} proxy, which is not supported. Set ${labelOf("proxyUrl")} to an http:// or https:// proxy, or ${bypass}.`,
    );
  const url = scheme ? text : `http://${text}`;
  if (!URL.canParse(url) || (!scheme && !/^([^/]*@[^/]+:\d+|[^/@]+)\/?$/.test(text)))
    throw new MijnHostError(`${label} must be a URL such as http://proxy.example.com:3128, or a host and port.`);
  return new URL(url).href;
}

export function readBaseUrl(text = "https://mijn.host/api/v2"): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    throw invalid("baseUrl", "must be a URL that starts with https:// or http://.");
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

export function readSwitch(name: SettingName, text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw invalid(name, `is "${text}". Give true or false.`);
}

export const readReadOnly = (value: GivenSettings["readOnly"]): boolean => readSwitch("readOnly", tidy(value)) ?? false;

export type Environment = Record<string, string | undefined>;

export const textOf = (given: GivenSettings, name: SettingName, env: Environment = process.env) =>
  tidy(given[name]) ?? tidy(env[SETTINGS[name].env]);

/** The settings that hold for every service. */
export const resolveRunSettings = (given: GivenSettings, env: Environment = process.env) => ({
  pollInterval: readSeconds("pollInterval", textOf(given, "pollInterval", env)),
  readOnly: [given.readOnly, env[SETTINGS.readOnly.env]].map(readReadOnly).includes(true),
});

export function resolveConnectionSettings(given: GivenSettings, env: Environment = process.env) {
  const proxyUrl = textOf(given, "proxyUrl", env);
  return {
    requestTimeout: readSeconds("requestTimeout", textOf(given, "requestTimeout", env)) ?? 60,
    proxyUrl: proxyUrl && readProxyUrl(labelOf("proxyUrl"), proxyUrl),
  };
}
/** With the API on loopback, no other service has a default, so that a rehearsal never reaches the internet. */
export const isRehearsal = (given: GivenSettings): boolean =>
  LOOPBACK.test(new URL(readBaseUrl(textOf(given, "baseUrl"))).hostname);

/** A rehearsal logs in to no server, and looks at none, unless that is on loopback. */
export const mayConnectTo = (given: GivenSettings, address: string): boolean =>
  !isRehearsal(given) || address === "::1" || LOOPBACK.test(address);
