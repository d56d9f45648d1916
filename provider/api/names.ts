import { domainToASCII } from "node:url";
import { attempt, MijnHostError, Objection } from "../shared/errors";
import { excerpt } from "../shared/excerpt";
import { isPlainAscii, mendMarks } from "../shared/marks";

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

/** No spelling of a name is longer, and making punycode of long text is slow. */
export const LONGEST_NAME_TEXT = 1100;

/** A hyphen that a word processor has put in would make my-shop.nl into xn--myshop-cg0c.nl, which nobody means. */
export function checkNameText(text: string): string {
  if (text.length > LONGEST_NAME_TEXT)
    throw new MijnHostError(`${excerpt(text)} is too long for a name, which has 253 characters at most.`);
  if (isPlainAscii(text)) return text;
  const [mended, asRead] = [attempt(() => mendMarks(text)), asciiName(text)];
  if (typeof mended === "string" && asciiName(mended) === asRead) return text;
  const fault =
    typeof mended === "string"
      ? "it holds an invisible character or a typographic hyphen; type the name again"
      : mended.message;
  const other = asRead.includes("xn--")
    ? ` As it is, it stands for ${excerpt(asRead)}; if you mean that, write it so.`
    : "";
  throw new Objection(`${excerpt(text)} is not a name: ${fault}.${other}`, asRead);
}
