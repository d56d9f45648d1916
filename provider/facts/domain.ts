import { fact, Program } from "../framework/program/fact";
import { RemoteObject, remoteObject } from "../framework/program/remote-object";

export interface DomainInProgram {
  /** It has an `orderType`, and is not in the account yet. */
  isOrdered: boolean;
  /** This run switches it to mijn.host's nameservers. Until that is done, the API does not show its zone. */
  switchesNow: boolean;
  /** When a run, this one or an earlier one, last set out to do that. */
  switchedAt?: number;
}

/** Published by a `Domain` under its name, and under `NOT_KNOWN_YET` while that is not known. */
export const DomainFact = fact<DomainInProgram>();

export const isSwitching = (program: Program, domain = ""): boolean =>
  program.find(DomainFact, domain)?.switchesNow ?? false;

export const isDomainChanging = (program: Program, domain: string): boolean =>
  program.find(DomainFact, domain)?.changes ?? false;

export const domainObject = (name: string): RemoteObject => ({
  ...remoteObject("domain", [name], `the domain ${name}`),
  isPaid: true,
});
