import { listAll } from "./paging";
import { decode } from "./shapes/decode";
import { path, Transport } from "./transport";
import { NameserverHost, NameserverProfileDetails } from "./types";
import * as shapes from "./shapes/profiles";

const hosts = (nameservers: NameserverHost[]) =>
  nameservers.map(({ hostname, ipv4, ipv6 }) => ({ hostname, ipv4: ipv4 ?? "", ipv6: ipv6 ?? "" }));

export class NameserversApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  /** The API may repeat an alias; each is returned once. */
  async list(): Promise<NameserverProfileDetails[]> {
    const rows = await listAll(this.transport, "/domains/nameservers", "list.nameservers");
    const profiles = new Map<string, NameserverProfileDetails>();
    for (const row of rows) {
      const isDefault = this.transport.reader.flag("nameserverRow.default", row);
      const profile = decode(shapes.NameserverProfileDetails, row, { isDefault });
      if (!profiles.has(profile.alias)) profiles.set(profile.alias, profile);
    }
    return [...profiles.values()];
  }

  /** Taken from the list, whose form is known. Aliases match in any case. */
  async find(alias: string): Promise<NameserverProfileDetails | undefined> {
    return (await this.list()).find((profile) => profile.alias.toLowerCase() === alias.trim().toLowerCase());
  }

  getRaw(alias: string): Promise<unknown> {
    return this.transport.get(path`/domains/nameservers/${alias}`);
  }

  create({ alias, nameservers, isDefault }: NameserverProfileDetails): Promise<unknown> {
    return this.transport.send("POST", "/domains/nameservers", {
      alias,
      nameservers: hosts(nameservers),
      set_as_default: isDefault,
    });
  }

  update({ alias, nameservers, isDefault }: NameserverProfileDetails): Promise<unknown> {
    return this.transport.send(
      "PUT",
      path`/domains/nameservers/${alias}`,
      { nameservers: hosts(nameservers), set_as_default: isDefault },
      "always",
    );
  }

  delete(alias: string): Promise<unknown> {
    return this.transport.send("DELETE", path`/domains/nameservers/${alias}`);
  }
}
