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
import { readSshKeysPath } from "./ssh-keys";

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
    adoptsServers: adoptsForThisRun,
  };
}
