import { fact } from "../framework/program/fact";

/** Published by a `NameserverProfile`, under its alias in lower case or `NOT_KNOWN_YET`. `hosts` are absent while they are not known. */
export const ProfileFact = fact<{ hosts?: readonly string[] }>();
