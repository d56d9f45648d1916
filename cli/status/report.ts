// The status as text.
import { printableLine } from "../../provider/framework/format/printable";
import { money } from "../../provider/orders/prices";
import { Cell, table } from "../terminal";
import { Asset } from "./assets";
import { inWords } from "./dates";
import { ASSETS, lacks, Status, Total } from "./status";

const FOOTNOTE = `Prices are today's list prices without VAT, so a premium domain or a discount does not show.
"At least" marks what the API does not fully show: of a server it shows the plan, and not its options.
What is cancelled, replaced or not issued has no price, and is not in the totals.
A free certificate shows only where a server of the account serves it, as mijn.host does not know of it.`;

const amount = (euros: number, lowerBound: boolean) =>
  !lowerBound ? money(euros) : euros > 0 ? `at least ${money(euros)}` : "not known";

const priceOf = ({ price }: Asset) => price && amount(price.euros, price.lowerBound);
const dateOf = ({ date, daysLeft }: Pick<Asset, "date" | "daysLeft">) =>
  daysLeft === undefined ? "" : `${date} (${inWords(daysLeft)})`;

const bullets = (title: string, lines: { message: string }[]) =>
  [title, ...lines.map(({ message }) => `- ${printableLine(message)}`)].join("\n");

function section(
  status: Status,
  part: (typeof ASSETS)[number],
  title: string,
  head: string[],
  row: (asset: Asset) => Cell[],
) {
  if (status[part].length > 0) return `${title} (${status[part].length})\n${table(head, status[part].map(row))}`;
  return `${title}\n${lacks(status, part) ? "They could not be read." : "There are none."}`;
}

function servedSection({ served }: Status): string[] {
  const rows = served.map((each) => [
    each.name,
    each.ip,
    each.state + (each.cause ? ` (${each.cause})` : ""),
    dateOf(each),
  ]);
  return rows.length > 0
    ? [`Served certificates (${rows.length})\n${table(["Name", "Address", "Certificate", "Expires"], rows)}`]
    : [];
}

function costs({ totals, totalsByTag }: Status): string {
  const row = (name: string, { monthly, yearly, lowerBound }: Total) => [
    name,
    amount(monthly, lowerBound),
    amount(yearly, lowerBound),
  ];
  const rows = [
    row("Servers", totals.servers),
    row("Domains", totals.domains),
    row("Certificates", totals.certificates),
    row("Total", totals.all),
  ];
  const byTag = table(
    ["Tag", "Per month", "Per year"],
    totalsByTag.map((total) => row(total.tag ?? "(no tag)", total)),
  );
  return `Costs\n${table(["", "Per month", "Per year"], rows)}${totalsByTag.length > 1 ? `\n\nCosts by tag (a domain counts with each of its tags)\n${byTag}` : ""}`;
}

export function report(status: Status): string {
  const { missing } = status;
  const [attention, ignored] = [
    status.attention.filter((each) => !each.ignored),
    status.attention.filter((each) => each.ignored),
  ];
  const calm = missing.length > 0 ? "Nothing that could be read needs attention." : "Nothing needs attention.";
  const unfit = status.served.filter(({ state }) => state === "no answer" || state === "for another name").length;
  const rest = (each: Asset) => [each.state, dateOf(each), priceOf(each)];
  const withProduct = (each: Asset) => [each.id, each.name, each.product, ...rest(each)];
  return [
    attention.length > 0 ? bullets("Needs attention", attention) : calm,
    ...(unfit > 0
      ? [
          `${unfit} of the names that point at your servers gave no certificate of their own. See "Served certificates".`,
        ]
      : []),
    ...(ignored.length > 0 ? [bullets("Meant to end", ignored)] : []),
    ...(missing.length > 0 ? [bullets("Missing from this report", missing)] : []),
    costs(status),
    section(
      status,
      "servers",
      "Servers",
      ["Id", "Hostname", "Plan", "State", "Renews or ends", "Per month"],
      withProduct,
    ),
    section(
      status,
      "certificates",
      "Paid certificates",
      ["Id", "Names", "Product", "State", "Expires", "Per year"],
      withProduct,
    ),
    ...servedSection(status),
    section(status, "domains", "Domains", ["Domain", "State", "Renews or ends", "Per year"], (each) => [
      each.name,
      ...rest(each),
    ]),
    FOOTNOTE,
  ].join("\n\n");
}
