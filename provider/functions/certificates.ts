import * as z from "zod";
import * as shapes from "../api/shapes/certificates";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";
import { id } from "../framework/resource/input-types";
import { found, listOf } from "./common";

export default [
  defineDataSource({
    name: "getCertificateProducts",
    description: "The certificate packages on offer.",
    result: listOf("products", shapes.CertificateProduct),
    read: async (api) => ({ products: await api.certificates.products() }),
  }),
  defineDataSource({
    name: "getCertificates",
    description: "The account's certificate packages.",
    result: listOf("certificates", shapes.CertificatePackage),
    read: async (api) => ({ certificates: await api.certificates.list() }),
  }),
  defineDataSource({
    name: "getCertificate",
    description: "One certificate package.",
    args: z.object({ certificateId: field(id, "The package's id.") }),
    example: { certificateId: "1001" },
    result: shapes.CertificatePackage,
    read: async (api, { certificateId }) =>
      found(await api.certificates.find(certificateId), `certificate ${certificateId}`),
  }),
];
