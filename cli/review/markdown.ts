// Text from the preview only ever stands in code, where Markdown and HTML, links and @mentions do nothing.
import { money } from "../../provider/orders/prices";
import { commonLines, Group, groupsOf, kindOf } from "./folding";
import { Change, Charge, Finding, Review } from "./review";

const fenceFor = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

function block(lines: string[]): string {
  const fence = fenceFor(lines.join("\n"), 3);
  return [`${fence}diff`, ...lines, fence].join("\n");
}

const list = (findings: Finding[]) =>
  findings.map(({ resource, text }) => `- ${code(resource)}: ${code(text)}`).join("\n");

const section = (title: string, findings: Finding[]) => (findings.length > 0 ? [`### ${title}`, list(findings)] : []);

const signed = (euros: number) => `${euros < 0 ? "-" : "+"}${money(Math.abs(euros))}`;

function amount({ euros, per }: Pick<Charge, "euros" | "per">): string {
  if (euros === null) return "price not known yet";
  return per === "once" ? `${money(euros)} once` : `${signed(euros)} a ${per}`;
}

function costSection({ cost: { monthly, yearly, once, charges, cancellations }, failed }: Review): string[] {
  const items = [...charges, ...cancellations];
  if (items.length === 0) return failed ? [] : ["### Cost", "Nothing is ordered."];
  const known = (period: Charge["per"]) => items.some(({ euros, per }) => euros !== null && per === period);
  const totals = [
    ...(known("month") ? [amount({ euros: monthly, per: "month" })] : []),
    ...(known("year") ? [amount({ euros: yearly, per: "year" })] : []),
    ...(known("once") ? [amount({ euros: once, per: "once" })] : []),
  ];
  const unpriced = items.filter(({ euros }) => euros === null).length;
  const sentences = [
    totals.length > 0 && `**${totals.join(", ")}**, without VAT.`,
    unpriced > 0 && `**${unpriced === 1 ? "One price is" : `${unpriced} prices are`} not known yet**, and not counted.`,
  ];
  return [
    "### Cost",
    sentences.filter(Boolean).join(" "),
    items.map((item) => `- ${code(item.resource)}, ${amount(item)}: ${code(item.text)}`).join("\n"),
  ];
}

const operationsOf = ({ operations }: Change) =>
  operations.map((word) => (/^[a-z-]+$/.test(word) ? word : code(word))).join(", ");

const oneByOne = (changes: Change[]) =>
  changes.flatMap((change) => [
    `${code(change.resource)}: ${operationsOf(change)}`,
    ...(change.lines.length > 0 ? [block(change.lines)] : []),
  ]);

function folded({ domains, changes }: Group): string[] {
  const counts = new Map<string, number>();
  for (const step of changes.map((change) => `${code(kindOf(change))}: ${operationsOf(change)}`))
    counts.set(step, (counts.get(step) ?? 0) + 1);
  const lines = changes.flatMap(commonLines);
  return [
    `### The same changes to ${domains.length} domains`,
    domains.map(code).join(", "),
    `In each, ${[...counts].map(([step, count]) => `${count} × ${step}`).join("; ")}`,
    ...(lines.length > 0 ? [block(lines)] : []),
  ];
}

function changesSection(changes: Change[]): string[] {
  const groups = groupsOf(changes);
  const others = changes.filter(({ domain }) => domain === null);
  return [
    ...groups.flatMap((group) =>
      group.domains.length > 1
        ? folded(group)
        : [`### Changes to ${code(group.domains[0] as string)}`, ...oneByOne(group.changes)],
    ),
    ...(others.length > 0 ? [`### ${groups.length > 0 ? "Other changes" : "Changes"}`, ...oneByOne(others)] : []),
  ];
}

function except(findings: Finding[], shown: Finding[]): Finding[] {
  const keys = new Set(shown.map((finding) => JSON.stringify(finding)));
  return findings.filter((finding) => !keys.has(JSON.stringify(finding)));
}

/** A record whose values are not known yet says so among the changes to its domain. */
const recordLines = (changes: Change[]): Finding[] =>
  changes.flatMap(({ resource, domain, lines }) => lines.map((line) => ({ resource, text: `${domain}: ${line}` })));

export function markdown(review: Review): string {
  const { failed, errors, losses, unknown, warnings, dnsErrors, drift, changes } = review;
  const changing = changes.length === 1 ? "One resource changes" : `${changes.length} resources change`;
  const opening = failed
    ? ["## The preview failed", "**Do not approve this.** The preview stopped early, so what follows is incomplete."]
    : [`## ${changes.length > 0 ? changing : "No changes"}`];
  const nothingLost = !failed && changes.length > 0 && losses.length === 0;
  return [
    ...opening,
    ...section("Errors", errors),
    ...section("Lost, or cannot be undone", losses),
    ...(nothingLost ? [`No loss is ${unknown.length > 0 ? "known so far" : "planned"} at mijn.host.`] : []),
    ...section("Errors in DNS records", dnsErrors),
    ...(changes.length > 0 ? costSection(review) : []),
    ...section("Not known yet", except(unknown, [...losses, ...recordLines(changes)])),
    ...section("Warnings", except(warnings, dnsErrors)),
    ...section("Changed from outside", drift),
    ...changesSection(changes),
  ].join("\n\n");
}
