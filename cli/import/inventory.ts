// Reads an account through the resources' own import, so that what is written is what they will find.
import { messageOf, MijnHostError } from "../../provider/api/errors";
import { asciiName } from "../../provider/api/names";
import { only, Props, traitsAt } from "../../provider/framework/field";
import { Refusal } from "../../provider/framework/lifecycle";
import { acceptInputs, read } from "../../provider/framework/operations";
import { Run } from "../../provider/framework/run";
import { resourceOf } from "../../provider/resources";
import { isHeld } from "../../provider/resources/domain/status";
import { isDead, isIssued } from "../../provider/x509/certificate";

export interface Item {
  kind: string;
  /** The Pulumi name; unique within its kind. */
  name: string;
  id: string;
  /** Without secrets. */
  inputs: Props;
}

export class Inventory {
  readonly items: Item[] = [];
  /** What was left out or needs a look, and why. */
  readonly notes: string[] = [];
  private readonly run = new Run({ readOnly: true });
  private readonly api = this.run.api;

  constructor(private readonly progress: (message: string) => void) {}

  private async add(kind: string, id: string, label: string, extra: Props = {}): Promise<void> {
    this.progress(`Reading ${kind} ${label}`);
    const resource = resourceOf(kind);
    const log = { progress: this.progress, notice: this.progress, warn: this.progress };
    const found = (await read(this.run.context({ resource, name: `${kind} ${id}`, log }), id, {}))?.inputs ?? {};
    const inputs = {
      ...only(
        found,
        Object.keys(found).filter((key) => !traitsAt(resource.inputs, key).secret),
      ),
      ...extra,
    };
    try {
      acceptInputs(resource, inputs);
    } catch (error) {
      if (!(error instanceof MijnHostError)) throw error;
      return void this.notes.push(
        `${kind} ${label} is left out, as it cannot be declared as it is. ${messageOf(error)}`,
      );
    }
    const slug =
      label
        .toLowerCase()
        .replace(/[^a-z0-9.]+/g, "-")
        .replace(/^[-.]+|-$/g, "") || "unnamed";
    const taken = this.items.some((item) => item.kind === kind && item.name === slug);
    this.items.push({ kind, name: taken ? `${slug}-${this.items.length}` : slug, id, inputs });
  }

  private async addByAlias(kind: string, rows: { id: string; alias: string }[]): Promise<void> {
    for (const { id, alias } of rows) {
      const ambiguous = rows.filter((other) => other.alias.toLowerCase() === alias.toLowerCase()).length > 1;
      if (ambiguous)
        this.notes.push(
          `${kind} ${id} is left out, as another has the same alias "${alias}". Rename one in the control panel.`,
        );
      else await this.add(kind, id, alias);
    }
  }

  async readProfiles(): Promise<void> {
    const { contacts, nameservers, templates } = this.api;
    await this.addByAlias(
      "ContactProfile",
      (await contacts.list()).map(({ profileId, alias }) => ({ id: profileId, alias })),
    );
    await this.addByAlias(
      "NameserverProfile",
      (await nameservers.list()).map(({ alias }) => ({ id: alias, alias })),
    );
    await this.addByAlias(
      "DnsTemplate",
      (await templates.list()).map(({ templateId, alias }) => ({ id: templateId, alias })),
    );
  }

  async readServers(): Promise<void> {
    for (const { vpsId, hostname } of await this.api.vps.list()) {
      const { cancelled } = await this.api.vps.get(vpsId);
      if (cancelled === undefined)
        this.notes.push(
          `The API does not show whether the server ${hostname} is cancelled. If it is, adopting it undoes that.`,
        );
      if (cancelled)
        this.notes.push(`The server ${hostname} is left out: it is cancelled, and adopting it would undo that.`);
      else await this.add("Vps", vpsId, hostname);
    }
  }

  async readCertificates(): Promise<void> {
    for (const found of await this.api.certificates.list()) {
      const id = found.certificateId;
      if (!found.requested || isDead(found))
        this.notes.push(
          `The certificate package ${id} is left out: it is ${found.requested ? "rejected or ended" : "unused"}.`,
        );
      else
        await this.add(
          "Certificate",
          id,
          `${found.commonName ?? "certificate"} ${id}`,
          isIssued(found) ? {} : { waitForIssuance: false },
        );
    }
  }

  async readDomains(wanted: string[] | undefined): Promise<void> {
    const held = (await this.api.domains.list()).map(({ domain }) => asciiName(domain)).sort();
    const missing = wanted?.filter((name) => !held.includes(name)) ?? [];
    if (missing.length > 0)
      throw new Refusal(`This account has no domain ${missing.join(", ")}. Check the spelling and the API key.`);
    for (const name of wanted ?? held) {
      const domain = await this.api.domains.get(name);
      if (!isHeld(domain)) {
        this.notes.push(`The domain ${name} is left out: its order is not finished.`);
        continue;
      }
      await this.add("Domain", name, name);
      if (domain.managedDns) await this.add("DnsZone", name, name);
    }
  }
}
