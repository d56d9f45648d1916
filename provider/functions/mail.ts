import * as z from "zod";
import { shape } from "../api/shapes/decode";
import { mailArgs, mailSets } from "../dns/mail";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";

const MailRecordSet = shape("MailRecordSet", "A record set, as a `DnsZone` or a `DnsTemplate` takes it.", {
  name: z.string().describe("The relative name, which is `@` for the domain itself."),
  type: z.string(),
  values: z.array(z.string()),
  ttl: z.int().optional(),
});

export default [
  defineDataSource({
    name: "getMailRecords",
    description:
      "The DNS records for a mail service, or for a domain without mail. It needs no API key. In TypeScript, `mailRecords` gives the same at once.",
    args: mailArgs,
    example: { service: "none" },
    result: z.object({ records: field(z.array(MailRecordSet), "The record sets.") }),
    compute: (args) => ({ records: mailSets(args) }),
  }),
];
