import { Command } from "commander";
import { MijnHostClient } from "../../provider/api/client";
import { MijnHostError } from "../../provider/shared/errors";
import { numberUpTo } from "../options";
import { Progress } from "../progress";
import { print, printableJson, table } from "../terminal";
import { backup, backups, Outcome, rescue, restart, restore, start, stop } from "./actions";
import { Server } from "./server";

const LONGEST_TIMEOUT_SECONDS = 86_400;

async function list({ json }: { json?: boolean }): Promise<void> {
  const api = new MijnHostClient({ readOnly: true });
  const progress = new Progress();
  const servers = await progress.during(async () =>
    progress.each(
      await api.vps.list(),
      ({ hostname }) => hostname,
      async ({ vpsId, hostname }) => {
        const { powerState, busy, cancelled, addresses } = await api.vps.get(vpsId);
        return { vpsId, hostname, powerState, busy, cancelled, addresses: addresses.map(({ ip }) => ip) };
      },
    ),
  );
  const rows = servers.map(({ vpsId, hostname, powerState = "not shown", busy, cancelled, addresses }) => [
    vpsId,
    hostname,
    [powerState, busy && "busy", cancelled && "cancelled"].filter(Boolean).join(", "),
    addresses.join(" "),
  ]);
  if (json) return print(printableJson({ servers }));
  print(rows.length > 0 ? table(["Id", "Hostname", "State", "Addresses"], rows) : "This account has no servers.");
}

export function define(vps: Command): void {
  vps.command("list").description("List the servers. It only reads.").option("--json", "print JSON").action(list);

  function action<T>(name: string, description: string, act: (server: Server, options: T) => Promise<Outcome>) {
    return vps
      .command(name)
      .description(description)
      .argument("<server>", "its hostname or id")
      .option("--json", "print JSON")
      .option("--timeout <seconds>", "how many seconds to wait in all", "3600")
      .action(async (given: string, options: T & { json?: boolean; timeout: string }) => {
        const progress = new Progress(true);
        const server = await Server.find(
          given,
          numberUpTo("timeout", options.timeout, LONGEST_TIMEOUT_SECONDS),
          progress,
        );
        const { text, fields, failure } = await progress.during(() => act(server, options));
        print(options.json ? printableJson({ vpsId: server.id, hostname: server.hostname, ...fields }) : text);
        if (failure) throw new MijnHostError(failure);
      });
  }

  action("restart", "Restart a server.", restart);
  action("start", "Start a server.", start);
  action("stop", "Shut a server down. It is still billed.", stop);
  action("rescue", "Restart a server into rescue mode, and print its temporary password.", rescue).option(
    "--off",
    "leave rescue mode",
  );
  action("backup", "Make a backup, and wait until it has finished.", backup);
  action("backups", "List a server's backups. It only reads.", backups);
  action("restore", "Overwrite a server's disk with a backup. Without --yes, it only shows the plan.", restore)
    .requiredOption("--backup <key>", "the key that `mijnhost vps backups` gives")
    .option("--incremental", "the backup is an automatic one")
    .option("--yes", "overwrite the disk");
}
