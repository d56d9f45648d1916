// What is wrong or doubtful in the inputs, as far as that takes no request.
import { asciiName } from "../../api/names";
import { isWithin } from "../../dns/records/names";
import { parseCsr } from "../../x509/csr";
import { publicHalfOf } from "../../x509/key";
import { CertificateContext, Inputs } from "./fields";

const MAILBOXES = ["admin", "administrator", "webmaster", "hostmaster", "postmaster"];

export function validate({ inputs, given }: Pick<CertificateContext, "inputs" | "given">): string[] {
  const { validationMethod: method, validationZone: zone, privateKeyPem, renewByPurchase } = inputs;
  const csr = inputs.csrPem === undefined ? undefined : parseCsr(inputs.csrPem);
  const wildcard = csr?.hostNames.find((name) => name.startsWith("*."));
  const outside = zone && csr?.hostNames.find((name) => !isWithin(name, zone));
  const missing = (["product", "csrPem", "contactProfileId"] as const).filter((key) => !given(key));
  const faults = [
    wildcard &&
      (method === "http" || method === "https") &&
      `No authority validates the wildcard ${wildcard} by ${method}. Set validationMethod to dns or email.`,
    zone &&
      method &&
      method !== "dns" &&
      `validationZone is for DNS validation, and validationMethod is ${method}. Remove one.`,
    outside &&
      `${outside} lies outside ${zone}. Correct validationZone, or omit it and place the records from validations yourself.`,
    privateKeyPem &&
      csr &&
      publicHalfOf(privateKeyPem) !== csr.publicKey &&
      "privateKeyPem is not the key of csrPem. Give the key that the CSR was made with, or omit it.",
    // These inputs are first needed at the renewal, months from now and unattended. So their absence is refused now.
    renewByPurchase &&
      missing.length > 0 &&
      `renewByPurchase needs ${missing.join(", ")} to order the next certificate. Add what is missing. With changesWaitForRenewal: true, the CSR may be for a new key.`,
  ];
  return faults.flatMap((fault) => fault || []);
}

export function approverWarnings({ validationMethod, approverEmail, csrPem }: Partial<Inputs>): string[] {
  if (validationMethod !== "email" || approverEmail === undefined) return [];
  const [mailbox = "", domain = ""] = approverEmail.toLowerCase().split("@");
  const atDomain = !csrPem || parseCsr(csrPem).hostNames.some((name) => isWithin(name, asciiName(domain)));
  if (MAILBOXES.includes(mailbox) && atDomain) return [];
  return [
    `The authority will probably not accept ${approverEmail} as the approver. Set approverEmail to one of ${MAILBOXES.map((each) => `${each}@`).join(", ")} at the certificate's domain, or omit it.`,
  ];
}
