import { MijnHostClient } from "../../provider/api/client";
import { ZoneRow } from "../../provider/api/types";
import { Zone } from "../../provider/dns/zone/zone";
import { MijnHostError } from "../../provider/shared/errors";

const READ_GAP_MS = 750;
const MOST_READS = 8;

/** A read can lag or be falsely empty, which a backup must not be. Two in a row must agree, and three if they are empty. */
export async function steadyRows(api: MijnHostClient, domain: string): Promise<ZoneRow[]> {
  let previous: Zone | undefined;
  for (let reads = 0, agreeing = 0; reads < MOST_READS; reads++) {
    if (previous) await api.pace.sleep(api.pace.scaled(READ_GAP_MS));
    const rows = await api.dns.records(domain);
    const zone = new Zone(domain, rows);
    agreeing = previous?.equals(zone) ? agreeing + 1 : 1;
    if (agreeing >= (rows.length === 0 ? 3 : 2)) return rows;
    previous = zone;
  }
  throw new MijnHostError("The zone keeps changing. Wait for its writers to finish, then run again.");
}
