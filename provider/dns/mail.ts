// The records of a mail service. docs/mail.md says where each value comes from.
import { isIP } from "node:net";
import * as z from "zod";
import { field } from "../framework/resource/field";
import { email, int, oneOf, parsed, text, textUpTo } from "../framework/resource/input-types";
import { MijnHostError } from "../shared/errors";
import { dropInvisible } from "../shared/marks";
import { checkRecords } from "./checks";
import { parseHostName } from "./records/names";
import { LONGEST_TTL, parseSet, RecordSet } from "./records/record-set";
import { txtText } from "./records/text-values";
import { parseValue } from "./records/values";

const ANY_ZONE = "mail.invalid";

const target = parsed((name) => parseValue("CNAME", `${name.replace(/\.$/, "")}.`, ANY_ZONE));

const reportAddress = z.preprocess(
  (value) => (typeof value === "string" ? value.replace(/^\s*(rua\s*=\s*)?(mailto:)?|[\s;,]+$/gi, "") : value),
  email,
);

export const mailArgs = z.object({
  service: field(
    oneOf("none", "google", "microsoft365"),
    "Who handles the domain's mail. `none` is for a domain that neither sends nor receives any.",
  ),
  senders: field(
    z.array(text).max(100).optional(),
    "Others that send mail for the domain. Each is an address, a network, a name to include, or SPF terms as that sender gives them.",
  ),
  dmarcPolicy: field(
    oneOf("none", "quarantine", "reject").optional(),
    "What receivers should do with mail that fails DMARC. The default is `none`, which loses no mail, or `reject` for the service `none`.",
  ),
  dmarcReportAddress: field(reportAddress.optional(), "The email address to which receivers send their DMARC reports."),
  dkimKey: field(
    textUpTo(10_000).optional(),
    "For `google`: the TXT value that the Admin console generates, or only its key. Without it there is no DKIM record.",
  ),
  dkimSelector: field(
    text.refine((name) => /^[\w-]+(\.[\w-]+)*$/.test(name), "must be a selector such as google").optional(),
    "For `google`: the selector of that key, if it is not `google`.",
  ),
  mxHost: field(
    parsed((host) => parseHostName(host.replace(/^\d+\s+/, ""))).optional(),
    "For `microsoft365`, which requires it: the host of the MX record that the admin center shows.",
  ),
  dkimTargets: field(
    z.array(target).length(2, "must have two values, for selector1 and selector2").optional(),
    "For `microsoft365`: the targets of the two DKIM CNAME records that the Defender portal shows. Without them there are no DKIM records.",
  ),
  ttl: field(int(1, LONGEST_TTL).optional(), "The TTL of all the records, in seconds."),
});

type Args = z.output<typeof mailArgs>;

export interface MailRecordSet extends RecordSet {
  values: string[];
}

interface Service {
  /** The inputs that only it takes. */
  takes: (keyof Args)[];
  spf: { terms: string[]; all: string };
  records(args: Args): MailRecordSet[];
}

const set = (name: string, type: string, value: string): MailRecordSet => ({ name, type, values: [value] });

function googleDkim({ dkimKey, dkimSelector }: Args): MailRecordSet[] {
  if (dkimKey === undefined && dkimSelector === undefined) return [];
  if (!dkimKey?.trim()) throw new MijnHostError("dkimKey is missing or empty. Copy it from the Admin console.");
  const given = txtText(parseValue("TXT", dkimKey.replace(/\s*\n\s*/g, " "), ANY_ZONE));
  const value = /(^|;)\s*p\s*=/.test(given) ? given : `v=DKIM1; k=rsa; p=${given.replace(/\s/g, "")}`;
  return [
    set(`${(dkimSelector ?? "google").toLowerCase().replace(/\._domainkey(\..*)?$/, "")}._domainkey`, "TXT", value),
  ];
}

function microsoftDkim({ dkimTargets = [] }: Args): MailRecordSet[] {
  return dkimTargets.toSorted().map((host, n) => {
    if (host.startsWith(`selector${n + 1}-`)) return set(`selector${n + 1}._domainkey`, "CNAME", host);
    throw new MijnHostError(
      "dkimTargets: one must start with selector1-, and the other with selector2-. Copy the values, and not the host names, from the Defender portal.",
    );
  });
}

const SERVICES: Record<Args["service"], Service> = {
  none: {
    takes: [],
    spf: { terms: [], all: "-all" },
    records: () => [set("@", "MX", "0 ."), set("*._domainkey", "TXT", "v=DKIM1; p=")],
  },
  google: {
    takes: ["senders", "dkimKey", "dkimSelector"],
    spf: { terms: ["include:_spf.google.com"], all: "~all" },
    records: (args) => [set("@", "MX", "1 smtp.google.com."), ...googleDkim(args)],
  },
  microsoft365: {
    takes: ["senders", "mxHost", "dkimTargets"],
    spf: { terms: ["include:spf.protection.outlook.com"], all: "-all" },
    records(args) {
      if (args.mxHost === undefined)
        throw new MijnHostError(
          "mxHost is required for microsoft365, as it differs by tenant. Copy it from the domain's DNS records in the admin center.",
        );
      return [
        set("@", "MX", `0 ${args.mxHost}.`),
        set("autodiscover", "CNAME", "autodiscover.outlook.com."),
        ...microsoftDkim(args),
      ];
    },
  },
};

function spfTerms(sender: string): string[] {
  const words = dropInvisible(sender)
    .replace(/["']/g, "")
    .split(/[\s,]+/);
  return words
    .filter((word) => !/^(v=spf1|[-+~?]?all|)$/i.test(word))
    .map((word) => {
      const family = isIP(word.replace(/\/\d+$/, ""));
      return family > 0
        ? `ip${family}:${word}`
        : /^[\w-]+(\.[\w-]+)+\.?$/.test(word)
          ? `include:${word.toLowerCase().replace(/\.$/, "")}`
          : word;
    });
}

function dmarcValue({
  service,
  dmarcPolicy = service === "none" ? "reject" : "none",
  dmarcReportAddress,
}: Args): string {
  // In a DMARC address, these characters end the address or the tag.
  const address = dmarcReportAddress?.replace(/[%,;!]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return `v=DMARC1; p=${dmarcPolicy}${address ? `; rua=mailto:${address}` : ""}`;
}

export function mailSets(args: Args): MailRecordSet[] {
  const { service, senders = [], ttl } = args;
  const chosen = SERVICES[service];
  const unfit = Object.values(SERVICES)
    .flatMap(({ takes }) => takes)
    .find((key) => args[key] !== undefined && !chosen.takes.includes(key));
  if (unfit) throw new MijnHostError(`The service ${service} takes no ${unfit}. Remove it, or choose another service.`);
  const terms = new Set([...chosen.spf.terms, ...senders.flatMap(spfTerms)]);
  const sets = [
    ...chosen.records(args),
    set("@", "TXT", ["v=spf1", ...terms, chosen.spf.all].join(" ")),
    set("_dmarc", "TXT", dmarcValue(args)),
  ];
  const findings = checkRecords(
    sets.map((each) => parseSet(each, ANY_ZONE)),
    ANY_ZONE,
    { whole: false, ignore: ["dmarc-reports"] },
  );
  if (findings.length > 0)
    throw new MijnHostError(
      findings
        .map(
          ({ check, message }) =>
            `${check.startsWith("spf") ? "senders: " : ""}${message.replace(`.${ANY_ZONE}`, "").replace(ANY_ZONE, "@")}`,
        )
        .join("\n"),
    );
  return sets.map((each) => (ttl === undefined ? each : { ...each, ttl }));
}
