import { Method } from "./connection";
import { isApiError } from "./errors";
import { asciiName } from "./names";
import { decode } from "./shapes/decode";
import { ZoneRows } from "./shapes/domains";
import { path, Repeat, Transport } from "./transport";
import { ZoneRow } from "./types";

const SPURIOUS_DENIALS = 2;

/** Raw zone requests. Give record names in full, with the final dot. */
export class DnsApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async records(domain: string): Promise<ZoneRow[]> {
    return decode(ZoneRows, await this.send("GET", domain, undefined, "always")).records;
  }

  /** Deletes every record that is not in `records`. */
  async replaceZone(domain: string, records: ZoneRow[]): Promise<void> {
    await this.send("PUT", domain, { records }, "never");
  }

  /** What this does to the other values of the same name and type is not known. */
  async upsertRecord(domain: string, record: ZoneRow): Promise<void> {
    await this.send("PATCH", domain, { record }, "refused");
  }

  async deleteRecord(
    domain: string,
    { name, type, value }: { name: string; type: string; value: string },
  ): Promise<void> {
    await this.send("DELETE", domain, { record: { name, type, value } }, "always");
  }

  async zoneFile(domain: string): Promise<string> {
    const data = await this.transport.get(path`/domains/${asciiName(domain)}/dns/zone`);
    return this.transport.reader.required("zone.text", data, (zone) => (typeof zone === "string" ? zone : undefined));
  }

  /** Replaces the whole zone with BIND text. */
  importZoneFile(domain: string, zone: string): Promise<unknown> {
    return this.transport.send("PUT", path`/domains/${asciiName(domain)}/dns/zone`, { zone });
  }

  /** The API sometimes denies that it hosts a zone which it does host. */
  private async send(method: Method, domain: string, body: unknown, wanted: Repeat): Promise<unknown> {
    const repeat = this.transport.allowed(method, wanted);
    for (let denials = 0; ; denials++) {
      try {
        // A write to a zone is read back anyway, so a socket that closes under it does no harm.
        return await this.transport.send(method, path`/domains/${asciiName(domain)}/dns`, body, repeat, {
          pooled: true,
        });
      } catch (error) {
        if (!isApiError(error, "dns-elsewhere") || repeat === "never" || denials === SPURIOUS_DENIALS) throw error;
        await this.transport.pace.sleep(this.transport.pace.scaled(1000));
      }
    }
  }
}
