// How a step is printed. `mijnhost review` reads the same lines back, so the tags in front are a format.
import { printableLine } from "./printable";

export interface Cost {
  /** Without VAT. Absent while it is not known. */
  euros?: number;
  per: "month" | "year" | "once";
}

export interface Line {
  /** What it does, in one line. */
  says?: string;
  warns?: boolean;
  cost?: Cost;
  /** Its cost is one that ends. */
  saves?: boolean;
  /** It is a DNS check's finding of the level error. */
  error?: boolean;
  /** It wipes, cancels or removes something. */
  loses?: boolean;
  /** It is no step, but a change from outside that a refresh has found. */
  drift?: boolean;
  /** The refresh found no object for the resource of this `stateTag`. Pulumi shows that as a delete, which it is not. */
  gone?: string;
  /** What it changes cannot be told before its inputs are known. */
  unknown?: boolean;
  /** The resource comes to hold an object that is there already, whose name is `says`. */
  takeover?: {
    account: { host: string; customer?: string };
    /** It is the adoption of something that costs money. */
    isPaid?: boolean;
  };
}

const FLAGS = { loses: "loss", error: "error", drift: "drift", unknown: "not known yet" } as const;
const PERIODS = { month: "a month", year: "a year", once: "once" } as const;
const TAG = /^\[(?:(loss|error|drift|not known yet)|gone (\w+)|([-+])€(\d+\.\d\d|\?) (a month|a year|once))\] /;

const TAKEOVER = /^\[(paid )?takeover\] (.*), of (?:customer (.+)|an unknown customer) at (\S+)$/;

export const describeAccount = ({ host, customer }: { host: string; customer?: string }): string =>
  `${customer ? `customer ${customer}` : "an unknown customer"} at ${host}`;

const keysOf = <T extends object>(table: T) => Object.keys(table) as (keyof T)[];

export function formatLine(line: Line): string {
  const { says = "", cost, takeover } = line;
  if (takeover)
    return `[${takeover.isPaid ? "paid " : ""}takeover] ${printableLine(`${says}, of ${describeAccount(takeover.account)}`)}`;
  const tags: string[] = keysOf(FLAGS).flatMap((flag) => (line[flag] ? FLAGS[flag] : []));
  if (cost) tags.push(`${line.saves ? "-" : "+"}€${cost.euros?.toFixed(2) ?? "?"} ${PERIODS[cost.per]}`);
  if (line.gone) tags.push(`gone ${line.gone}`);
  return tags.map((tag) => `[${tag}] `).join("") + printableLine(says);
}

function parseTag([, word, gone, sign, euros, period]: RegExpExecArray): Line {
  const flag = keysOf(FLAGS).find((each) => FLAGS[each] === word);
  if (flag) return { [flag]: true };
  if (gone) return { gone };
  const cost: Cost = {
    euros: euros === "?" ? undefined : Number(euros),
    per: keysOf(PERIODS).find((each) => PERIODS[each] === period) ?? "once",
  };
  return sign === "-" ? { cost, saves: true } : { cost };
}

export function parseLine(text: string): Line & { says: string } {
  const [, paid, says = "", customer, host] = TAKEOVER.exec(text) ?? [];
  if (host) return { says, takeover: { account: { host, customer }, ...(paid && { isPaid: true }) } };
  const tag = TAG.exec(text);
  return tag ? { ...parseLine(text.slice(tag[0].length)), ...parseTag(tag) } : { says: text };
}
