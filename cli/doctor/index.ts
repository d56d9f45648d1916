import { parseArgs } from "node:util";
import { MijnHostClient } from "../../provider/api/client";
import { isApiError } from "../../provider/api/errors";
import { ResponseMap } from "../../provider/api/readings/response-map";
import { ReadingName } from "../../provider/api/readings/table";
import { VERSION } from "../../provider/shared/version";
import { Progress } from "../progress";
import { printableLine } from "../../provider/framework/format/printable";
import { CHECKS, Finding } from "./checks";
import { entriesOf, examine, findingOf, forCheck, readOnlyClient } from "./examine";
import { detailLines, mapAdvice, verdictLine } from "./report";
import { print } from "../terminal";

const ACCESS_FAULTS = {
  "invalid-key": "The API key is not valid.",
  "expired-key": "The API key has expired.",
  "not-whitelisted": "This address is not on the key's whitelist.",
};

/** The checks that only an order can settle, and what they would look at. */
const ORDERED = { "vps-details": "a server", "certificate-details": "a certificate" };

async function checkAccess(api: MijnHostClient): Promise<Finding> {
  try {
    await api.transport.get("/domains/");
  } catch (error) {
    // These texts are ours, and hold nothing of the account.
    if (isApiError(error, "unreachable", "no-answer"))
      return { verdict: "MISMATCH", text: `The API cannot be reached. ${error.description}. ${error.remedy}` };
    if (!isApiError(error) || !(error.kind in ACCESS_FAULTS))
      return isApiError(error, "forbidden") ? { verdict: "ok" } : findingOf(error);
    return {
      verdict: "MISMATCH",
      text: `${ACCESS_FAULTS[error.kind as keyof typeof ACCESS_FAULTS]} ${error.remedy?.replace(/ Refresh and destroy.*/, "")}`,
    };
  }
  return { verdict: "ok", text: "The key works from this address." };
}

export async function doctorCommand(args: string[]): Promise<number> {
  parseArgs({ args });
  const api = readOnlyClient();
  print(
    `pulumi-mijnhost ${VERSION}, Node ${process.version}. This report holds key names and types, and no values but a word for a power state.\n`,
  );
  const progress = new Progress();
  progress.show("Checking the key");
  const access = await checkAccess(forCheck(api));
  progress.clear();
  print(verdictLine("access", access));
  if (access.verdict !== "ok") return 1;

  const verdicts = new Map<string, Finding["verdict"]>();
  const { map } = api.transport.reader.readings;
  const told = new Set<ReadingName>();
  const proposed: ResponseMap = {};
  const checks = Object.entries(CHECKS);
  for (const [index, [name, check]] of checks.entries()) {
    progress.show(`Checking ${name} (${index + 1} of ${checks.length})`);
    const examination = await examine(api, check);
    progress.clear();
    print(
      [verdictLine(name, examination.finding), ...detailLines(examination, told, map)].map(printableLine).join("\n"),
    );
    verdicts.set(name, examination.finding.verdict);
    for (const fact of examination.proposals.keys()) told.add(fact);
    Object.assign(proposed, entriesOf(examination.proposals));
  }
  const count = (verdict: Finding["verdict"]) => [...verdicts.values()].filter((each) => each === verdict).length;
  print(
    `\n${count("ok")} assumptions hold, ${count("open")} cannot be settled on this account, and ${count("MISMATCH")} ${count("MISMATCH") === 1 ? "does" : "do"} not hold.`,
  );
  const unseen = Object.entries(ORDERED).flatMap(([check, what]) => (verdicts.get(check) === "open" ? what : []));
  if (count("MISMATCH") > 0)
    print("Order nothing in the areas that mismatch. docs/api-assumptions.md says what to do, and explains each name.");
  if (unseen.length > 0)
    print(
      `This account cannot show yet how the API describes ${unseen.join(" or ")}. If the first order stops on that, it stays in state: run doctor again, and then \`pulumi up\`.`,
    );
  if (Object.keys(proposed).length > 0) print(mapAdvice({ ...map, ...proposed }));
  return count("MISMATCH") > 0 ? 1 : 0;
}
