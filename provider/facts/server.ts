import { fact } from "../framework/program/fact";

/** Published by a `Vps`, under its server's id. */
export const ServerFact = fact<{
  /** When it last sent a reinstall. */
  reinstalledAt?: number;
  /** Its inputs ask for a reinstall that has not been sent yet. */
  willReinstall: boolean;
}>();
