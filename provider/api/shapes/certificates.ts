import { amount, count, date, flag, list, shape, text } from "./decode";

export const CertificateProduct = shape("CertificateProduct", "A certificate package on offer.", {
  productId: text,
  name: text,
  price: amount.describe("Euros for each period, without VAT."),
  durationType: text.optional(),
  durationOptions: list(count),
});

export const ValidationEntry = shape(
  "ValidationEntry",
  "The record or file that the authority expects for one host name.",
  {
    hostName: text,
    dnsRecord: text.optional(),
    dnsType: text.optional(),
    dnsValue: text.optional(),
    fileLocation: text.optional(),
    fileContents: text.optional(),
  },
);

export const CertificatePackage = shape(
  "CertificatePackage",
  "A bought package and, once requested, its certificate.",
  {
    certificateId: text,
    productId: text,
    name: text.optional(),
    packageEndDate: date.optional(),
    status: text.optional(),
    requested: flag,
    commonName: text.optional(),
    hostNames: list(text),
    certificateStatus: text
      .optional()
      .describe("The status is `REQ` while the certificate is being validated, and `ACT` once it is issued."),
    validationMethod: text.optional(),
    issueDate: date.optional(),
    expirationDate: date.optional(),
    validations: list(ValidationEntry),
    certificatePem: text.optional(),
    intermediatePem: text.optional(),
    rootPem: text.optional(),
  },
);

export const GeneratedCsr = shape("GeneratedCsr", "A CSR and its key, made by the API.", {
  csr: text,
  privateKey: text,
});
