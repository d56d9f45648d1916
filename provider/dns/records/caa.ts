// The parts of a CAA value (RFC 8659), such as `0 issue "letsencrypt.org; validationmethods=dns-01"`.
import { txtText } from "./text-values";

const KNOWN_TAGS = ["issue", "issuewild", "iodef", "issuemail", "issuevmc", "contactemail", "contactphone"];
const CRITICAL_FLAG = 128;

export interface Caa {
  /** The whole value. */
  value: string;
  tag: string;
  isKnownTag: boolean;
  /** An authority that does not know the tag may not issue. */
  isCritical: boolean;
  /** What stands between the quotes. */
  text: string;
  /** For the `issue` tags: the authority that may issue, as it is written. Empty: none may. */
  issuer: string;
  /** The validation methods that it may use, in lower case. Empty: all. */
  methods: string[];
}

export function parseCaa(value: string): Caa {
  const [, flags, tag = "", quoted = ""] = /^(\d+) (\S+) (.*)$/s.exec(value) ?? [];
  const text = txtText(quoted);
  const [issuer = "", ...parameters] = text.split(";").map((part) => part.trim());
  const methods = parameters.flatMap(
    (parameter) => /^validationmethods\s*=\s*(.*)/.exec(parameter.toLowerCase())?.[1]?.split(/\s*,\s*/) ?? [],
  );
  const isCritical = (Number(flags) & CRITICAL_FLAG) !== 0;
  return { value, tag, isKnownTag: KNOWN_TAGS.includes(tag), isCritical, text, issuer, methods };
}
