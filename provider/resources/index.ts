/* eslint-disable @typescript-eslint/no-require-imports -- loaded on use: a DNS stack need not wait for X.509 code */
import { Resource } from "../framework/resource/lifecycle";
import { MijnHostError } from "../shared/errors";

type Loaded = { default: Resource };

/** These kind names are in saved state, so none may ever change. */
const LOADERS: Record<string, () => Loaded> = {
  Vps: () => require("./vps") as Loaded,
  VpsSetup: () => require("./vps-setup") as Loaded,
  SshKey: () => require("./ssh-key") as Loaded,
  Csr: () => require("./csr") as Loaded,
  Certificate: () => require("./certificate") as Loaded,
  CertificateValidation: () => require("./certificate-validation") as Loaded,
  AcmeAccount: () => require("./acme-account") as Loaded,
  AcmeCertificate: () => require("./acme-certificate") as Loaded,
  DnsRecord: () => require("./dns-record") as Loaded,
  DnsZone: () => require("./dns-zone") as Loaded,
  ContactProfile: () => require("./contact-profile") as Loaded,
  Domain: () => require("./domain") as Loaded,
  NameserverProfile: () => require("./nameserver-profile") as Loaded,
  DnsTemplate: () => require("./dns-template") as Loaded,
};

export const KINDS = Object.keys(LOADERS);

export function resourceOf(kind: string): Resource {
  if (!KINDS.includes(kind))
    throw new MijnHostError(
      `This release of pulumi-mijnhost has no resource "${kind}". Use one of ${KINDS.join(", ")}, or upgrade it.`,
    );
  return (LOADERS[kind]?.() as Loaded).default;
}
