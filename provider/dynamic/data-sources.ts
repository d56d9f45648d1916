// A dynamic provider gets no invokes, so data sources run in the program's own process.
import { MijnHostClient } from "../api/client";
import { GivenSettings, resolveSettings } from "../api/settings";
import { invoke } from "../framework/data-source";
import { Props } from "../framework/field";
import { dataSourceOf } from "../functions";

// One client for each account, so that its calls share their pacing.
const clients = new Map<string, MijnHostClient>();

export function readDataSource(name: string, settings: GivenSettings, args: object): Promise<Props> {
  const key = JSON.stringify(resolveSettings(settings));
  const api = clients.get(key) ?? new MijnHostClient(settings);
  clients.set(key, api);
  return invoke(dataSourceOf(name), api, { ...args });
}
