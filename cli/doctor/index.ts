import { parseArgs } from "node:util";
import { MijnHostClient } from "../../provider/api/client";
import { isApiError, UnrecognisedResponse } from "../../provider/api/errors";
import { outline } from "../../provider/api/tolerant";
import { VERSION } from "../../provider/api/version";
import { CHECKS, Finding } from "./checks";

const ACCESS_FAULTS = {
  "invalid-key": "The API key is not valid.",
  "expired-key": "The API key has expired.",
  "not-whitelisted": "This address is not on the key's whitelist.",
  unreachable: "The API cannot be reached.",
};

/** An error's own message can hold a domain or an id, so only its kind is reported. */
function findingOf(error: unknown): Finding {
  if (error instanceof UnrecognisedResponse) return { verdict: "MISMATCH", text: `Cannot find ${error.what}.` };
  if (isApiError(error, "forbidden")) return { verdict: "open", text: "The key has no permission for this." };
  if (!isApiError(error)) return { verdict: "MISMATCH", text: "The answer holds something that cannot be read." };
  return {
    verdict: "MISMATCH",
    text: `The request failed (${[error.kind, error.status].filter(Boolean).join(", ")}). ${error.remedy ?? ""}`,
  };
}

async function checkAccess(api: MijnHostClient): Promise<Finding> {
  try {
    await api.transport.get("/domains/");
  } catch (error) {
    if (!isApiError(error) || !(error.kind in ACCESS_FAULTS))
      return isApiError(error, "forbidden") ? { verdict: "ok" } : findingOf(error);
    return {
      verdict: "MISMATCH",
      text: `${ACCESS_FAULTS[error.kind as keyof typeof ACCESS_FAULTS]} ${error.remedy?.replace(/ Refresh and destroy.*/, "")}`,
    };
  }
  return { verdict: "ok", text: "The key works from this address." };
}

function report(name: string, { verdict, text }: Finding, keys: string[] = []): void {
  console.log(`${verdict.padEnd(9)}${name}${text ? `: ${text}` : ""}`.trimEnd());
  if (keys.length > 0) console.log(`${" ".repeat(9)}saw ${keys.join(", ")}`);
}

export async function doctorCommand(args: string[]): Promise<number> {
  parseArgs({ args });
  const api = new MijnHostClient({ readOnly: true });
  console.log(
    `pulumi-mijnhost ${VERSION}, Node ${process.version}. This report holds key names and types, and no values.\n`,
  );
  const access = await checkAccess(api);
  report("access", access);
  if (access.verdict !== "ok") return 1;

  const verdicts: Finding["verdict"][] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    let last: unknown;
    api.transport.onPayload = (payload) => (last = payload);
    const finding = await check(api).catch(findingOf);
    report(name, finding, outline(last, true));
    verdicts.push(finding.verdict);
  }
  const count = (verdict: Finding["verdict"]) => verdicts.filter((each) => each === verdict).length;
  console.log(
    `\n${count("ok")} assumptions hold, ${count("open")} cannot be settled on this account, and ${count("MISMATCH")} do not hold.`,
  );
  if (count("MISMATCH") > 0)
    console.log(
      "Order nothing in the areas that mismatch, and put this report in a bug report. docs/api-assumptions.md explains each name.",
    );
  return count("MISMATCH") > 0 ? 1 : 0;
}
