import { pick } from "../shared/json";
import { asRows, listAll } from "./paging";
import { decode } from "./shapes/decode";
import { path, Transport } from "./transport";
import { DnsTemplateDetails, DnsTemplateRow, DnsTemplateSummary } from "./types";
import * as shapes from "./shapes/profiles";

export interface DnsTemplateFields {
  alias: string;
  isDefault?: boolean;
  records: DnsTemplateRow[];
}

export class TemplatesApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async list(): Promise<DnsTemplateSummary[]> {
    const rows = await listAll(this.transport, "/domains/dns-templates", "list.templates");
    return rows.map((row) =>
      decode(shapes.DnsTemplateSummary, row, { templateId: pick(row, "id"), isDefault: pick(row, "default") }),
    );
  }

  /** Undefined when the list lacks the template. */
  async find(id: string): Promise<DnsTemplateDetails | undefined> {
    const summary = (await this.list()).find(({ templateId }) => templateId === id);
    if (!summary) return undefined;
    const data = await this.transport.get(path`/domains/dns-templates/${id}`);
    const records = this.transport.reader.required("template.records", data, (value) => asRows(value, data));
    return decode(shapes.DnsTemplateDetails, { records }, { ...summary });
  }

  create({ alias, isDefault = false, records }: DnsTemplateFields): Promise<unknown> {
    return this.transport.send("POST", "/domains/dns-templates", { alias, default: isDefault, records });
  }

  update(id: string, { alias, isDefault, records }: Partial<DnsTemplateFields>): Promise<unknown> {
    return this.transport.send(
      "PUT",
      path`/domains/dns-templates/${id}`,
      { alias, default: isDefault, records },
      "always",
    );
  }

  delete(id: string): Promise<unknown> {
    return this.transport.send("DELETE", path`/domains/dns-templates/${id}`);
  }
}
