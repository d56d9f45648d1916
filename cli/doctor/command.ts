import { Command } from "commander";
import { doctorCommand } from ".";

export function define(command: Command): void {
  command.action(async () => void (process.exitCode = await doctorCommand([])));
}
