import { domainToASCII } from "node:url";

/** The one spelling of a DNS name: lower case, punycode, no final dot. It validates nothing. */
export function asciiName(name: string): string {
  const plain = name
    .trim()
    .toLowerCase()
    .replace(/[。．｡]/g, ".")
    .replace(/\.$/, "");
  if (/^[\x20-\x7e]*$/.test(plain)) return plain;
  const convertible = (label: string) => /[^\x20-\x7e]/.test(label) && !/[\s/?#\\%:@]/.test(label);
  return plain
    .split(".")
    .map((label) => (convertible(label) && domainToASCII(label)) || label)
    .join(".");
}
