// The settings of the mijn.host client.
import {
  Environment,
  GivenSettings,
  invalid,
  readBaseUrl,
  readSwitch,
  resolveConnectionSettings,
  resolveRunSettings,
  SettingName,
  textOf,
} from "../shared/settings";
import { readResponseMap } from "./readings/response-map";

export type Settings = ReturnType<typeof resolveSettings>;

function readKey(key: string | undefined): string {
  if (key === undefined)
    throw invalid(
      "apiKey",
      "is not set. Export MIJNHOST_API_KEY, or run `pulumi config set --secret mijnhost:apiKey`.",
    );
  if (!/^[\x21-\x7e]+$/.test(key))
    throw invalid("apiKey", "holds a space, line break or other character that no key has. Copy the key again.");
  return key;
}

function readRate(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const rate = Number(text);
  if (!(rate >= 1 && rate <= 60_000))
    throw invalid("requestsPerMinute", `is "${text}". Give a number from 1 to 60000.`);
  return rate;
}

/** At or below these, a `POST` may order something and a `DELETE` may cancel it. */
const KNOWN_PATH =
  /^\/(vps\/?$|account\/?$|(vps\/(\d+|order|products|images)|account\/(profile|paymethods|invoices|users|tickets)|domains|certificates|orders|affiliate|whoami)(\/|$))/i;

function readSshKeysPath(text = "/vps/ssh-keys"): string {
  const path = text.replace(/^(https?:\/\/[^/]+)?(\/?api\/v2)?\/?/i, "/");
  if (!/^(\/[\w-]+)+\/?$/.test(path)) throw invalid("sshKeysPath", "must be a path such as /vps/ssh-keys.");
  if (KNOWN_PATH.test(path))
    throw invalid("sshKeysPath", `is ${path}, which belongs to another operation. Give the path that lists SSH keys.`);
  return path;
}

export function resolveSettings(given: GivenSettings, env: Environment = process.env) {
  const get = (name: SettingName) => textOf(given, name, env);
  const responseMap = get("responseMap");
  // Stack config outlives a run. There, the setting would one day let a copy of the stack take production's server.
  const adoptsForThisRun = readSwitch("adoptMatching", textOf({}, "adoptMatching", env));
  return {
    apiKey: readKey(get("apiKey")),
    baseUrl: readBaseUrl(get("baseUrl")),
    ...resolveRunSettings(given, env),
    ...resolveConnectionSettings(given, env),
    ignoreOrders: get("ignoreOrders")?.match(/[\w-]+/g) ?? [],
    requestsPerMinute: readRate(get("requestsPerMinute")),
    responseMap: responseMap ? readResponseMap(responseMap, (problem) => invalid("responseMap", problem)) : undefined,
    sshKeysPath: readSshKeysPath(get("sshKeysPath")),
    adoptMatching: adoptsForThisRun || readSwitch("adoptMatching", get("adoptMatching")),
    recovers: adoptsForThisRun,
  };
}
