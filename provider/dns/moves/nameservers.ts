// Sets of nameservers, and which of them are mijn.host's own.
import { asciiName } from "../../api/names";

export const OWN_NAMESERVERS = "default-mijnhost";

export const isOwnProfile = (alias: string | undefined): boolean => alias?.toLowerCase() === OWN_NAMESERVERS;

export const sortedNames = (names: readonly string[]): string[] => [...new Set(names.map(asciiName))].sort();

/** The same for any order and spelling. */
const hostsKey = (hosts: readonly string[]): string => sortedNames(hosts).join();

export const isSameHosts = (a: readonly string[], b: readonly string[]): boolean => hostsKey(a) === hostsKey(b);

export const isMijnHosts = (host: string): boolean => /\.(mijn\.host|webhost\.company)\.?$/i.test(host);
