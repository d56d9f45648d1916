// A dynamic provider gets no invokes, so data sources run in the program's own process.
import { MijnHostClient } from "../api/client";
import { resolveSettings } from "../api/settings";
import { invoke } from "../framework/resource/data-source";
import { Props } from "../framework/resource/field";
import { dataSourceOf } from "../functions";
import { GivenSettings } from "../shared/settings";

// One client for each account, so that its calls share their pacing.
const clients = new Map<string, MijnHostClient>();

function clientFor(settings: GivenSettings): MijnHostClient {
  const key = JSON.stringify(resolveSettings(settings));
  if (!clients.has(key)) clients.set(key, new MijnHostClient(settings));
  return clients.get(key) as MijnHostClient;
}

export const readDataSource = (name: string, settings: GivenSettings, args: object): Promise<Props> =>
  invoke(dataSourceOf(name), () => clientFor(settings), { ...args });
