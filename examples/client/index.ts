// A script, not a Pulumi program: backs up every server. It reads MIJNHOST_API_KEY.
import { MijnHostClient } from "pulumi-mijnhost/client";

async function backUpAll(): Promise<string[]> {
  const client = new MijnHostClient();
  const servers = await client.vps.list();
  for (const { vpsId } of servers) await client.vps.createBackup(vpsId);
  return servers.map(({ hostname }) => hostname);
}

export const backedUp = backUpAll();
