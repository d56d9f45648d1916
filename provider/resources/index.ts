/* eslint-disable @typescript-eslint/no-require-imports -- loaded on use: a DNS stack need not wait for X.509 code */
import { MijnHostError } from "../api/errors";
import { Resource } from "../framework/lifecycle";

/** These kind names are in saved state, so none may ever change. */
const LOADERS: Record<string, () => unknown> = {
  Vps: () => require("./vps"),
  Csr: () => require("./csr"),
  Certificate: () => require("./certificate"),
  CertificateValidation: () => require("./certificate-validation"),
  DnsRecord: () => require("./dns-record"),
  DnsZone: () => require("./dns-zone"),
  ContactProfile: () => require("./contact-profile"),
  Domain: () => require("./domain"),
  NameserverProfile: () => require("./nameserver-profile"),
  DnsTemplate: () => require("./dns-template"),
};

export const KINDS = Object.keys(LOADERS);

export function resourceOf(kind: string): Resource {
  if (!KINDS.includes(kind))
    throw new MijnHostError(
      `This release of pulumi-mijnhost has no resource "${kind}". Use one of ${KINDS.join(", ")}, or upgrade it.`,
    );
  return (LOADERS[kind]?.() as { default: Resource }).default;
}
