import * as z from "zod";
import { asText, pick, pickText } from "../shared/json";
import { ignoring } from "./errors";
import { numericId } from "./ids";
import { listAll } from "./paging";
import { readOrderId } from "./readings/orders";
import { decode, toSnakeCase } from "./shapes/decode";
import { path, Transport } from "./transport";
import { CertificatePackage, CertificateProduct, GeneratedCsr } from "./types";
import * as shapes from "./shapes/certificates";

export interface CertificateRequest {
  profileId: string;
  csr: string;
  validationMethod: "dns" | "http" | "https" | "email";
  approverEmail: string;
  /** Stored by mijn.host and never returned. */
  privateKey?: string;
  autoSetupDns?: boolean;
}

export interface CsrSubject {
  commonName: string;
  organization: string;
  email: string;
  country: string;
  state: string;
  locality: string;
  unit?: string;
  bits?: number;
}

export class CertificatesApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async products(): Promise<CertificateProduct[]> {
    const data = await this.transport.get("/certificates/products");
    return decode(z.object({ products: z.array(shapes.CertificateProduct) }), data).products;
  }

  /** Charges the account at once. Returns the order id, if the answer holds one. */
  async order(productId: string, duration: number): Promise<string | undefined> {
    return readOrderId(
      this.transport.reader,
      await this.transport.send("POST", "/certificates/order", { product_id: numericId(productId), duration }),
    );
  }

  /** The list's rows are undescribed, so only their ids are taken from it. */
  async ids(): Promise<string[]> {
    const rows = await listAll(this.transport, "/certificates/", "list.certificates");
    return rows.map((row) => this.transport.reader.required("certificateRow.id", row, asText));
  }

  /** One request for each package, apart from those in `except`. */
  async list(except: string[] = []): Promise<CertificatePackage[]> {
    const packages: CertificatePackage[] = [];
    for (const id of await this.ids()) if (!except.includes(id)) packages.push(await this.get(id));
    return packages;
  }

  async get(id: string): Promise<CertificatePackage> {
    const data = await this.transport.get(path`/certificates/${id}`);
    const validation = pick(data, "validation") ?? [];
    return decode(shapes.CertificatePackage, data, {
      certificateId: pickText(data, "id"),
      packageEndDate: pickText(data, "end_date"),
      validations: decode(z.array(shapes.ValidationEntry), validation),
      certificatePem: pickText(data, "certificate"),
      intermediatePem: pickText(data, "intermediate_certificate"),
      rootPem: pickText(data, "root_certificate"),
    });
  }

  /** Like `get`, but undefined when the package is proven gone. */
  find(id: string): Promise<CertificatePackage | undefined> {
    return this.get(id).catch(ignoring("not-found"));
  }

  /** Uses up the package: the API has no reissue. */
  request(id: string, request: CertificateRequest): Promise<unknown> {
    return this.transport.send(
      "POST",
      path`/certificates/${id}/request`,
      toSnakeCase({ ...request, profileId: numericId(request.profileId) }),
    );
  }

  async generateCsr(subject: CsrSubject): Promise<GeneratedCsr> {
    return decode(shapes.GeneratedCsr, await this.transport.send("POST", "/certificates/csr", toSnakeCase(subject)));
  }
}
