import { parseArgs } from "node:util";
import { MijnHostError } from "../provider/api/errors";
import { SandboxRequest, startSandbox } from "../sandbox";
import { DIALECT_NAMES } from "../sandbox/behaviour";
import { choice, domainNames, numberUpTo } from "./options";

export async function sandboxCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      port: { type: "string", default: "8484" },
      domain: { type: "string", multiple: true },
      dialect: { type: "string", default: "plain" },
      "order-seconds": { type: "string", default: "3" },
    },
  });
  const port = Math.floor(numberUpTo("port", values.port, 65_535));
  let charges = 0;
  const onAnswer = ({ method, path, status }: SandboxRequest) => {
    console.log(`${status} ${method} ${path}`);
    for (const { euros, description } of sandbox.ledger.slice(charges))
      console.log(`    charged €${euros.toFixed(2)} for ${description}`);
    charges = sandbox.ledger.length;
  };
  const sandbox = await startSandbox({
    port,
    domains: domainNames(values.domain, positionals),
    dialect: choice("dialect", values.dialect, DIALECT_NAMES),
    orderMs: numberUpTo("order-seconds", values["order-seconds"], 86_400) * 1000,
    onAnswer,
  }).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall === "listen"
      ? new MijnHostError(`Cannot listen on port ${port} (${error.code}). Choose another with --port.`)
      : error;
  });
  console.log(
    `The sandbox holds ${sandbox.account.domains.map(({ name }) => name).join(", ")}, and forgets everything when it stops. To use it:\n`,
  );
  for (const [name, value] of Object.entries(sandbox.env)) console.log(`  export ${name}=${value}`);
  console.log();
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  await sandbox.close();
  return 0;
}
