import * as z from "zod";
import * as shapes from "../api/shapes/certificates";
import { defineDataSource } from "../framework/data-source";
import { field } from "../framework/field";
import { id } from "../framework/input-types";
import { found, listSource, noArgs } from "./common";

export default [
  listSource(
    {
      name: "getCertificateProducts",
      description: "The certificate packages on offer.",
      args: noArgs,
      key: "products",
      item: shapes.CertificateProduct,
    },
    (api) => api.certificates.products(),
  ),
  listSource(
    {
      name: "getCertificates",
      description: "The account's certificate packages.",
      args: noArgs,
      key: "certificates",
      item: shapes.CertificatePackage,
    },
    (api) => api.certificates.list(),
  ),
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
