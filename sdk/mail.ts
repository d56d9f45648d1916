import { MijnHostError } from "../provider/shared/errors";
import { asRefusal } from "./errors";
import { GetMailRecordsArgs, MailRecordSet } from "./generated/types";

/** The record sets for a mail service, for a `DnsZone`, a `DnsTemplate` or a loop of `DnsRecord`s. It makes no request. */
export function mailRecords(args: GetMailRecordsArgs): MailRecordSet[] {
  /* eslint-disable @typescript-eslint/no-require-imports -- a program without mail need not load the checks */
  const { mailArgs, mailSets } = require("../provider/dns/mail") as typeof import("../provider/dns/mail");
  const { parseArgs } =
    require("../provider/framework/resource/data-source") as typeof import("../provider/framework/resource/data-source");
  /* eslint-enable @typescript-eslint/no-require-imports */
  try {
    return mailSets(parseArgs(mailArgs, { ...args }));
  } catch (error) {
    throw error instanceof MijnHostError
      ? asRefusal(Object.assign(error, { message: `mailRecords: ${error.message}` }))
      : error;
  }
}
