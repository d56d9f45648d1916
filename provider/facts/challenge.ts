import { fact } from "../framework/program/fact";

/** Published by an `AcmeCertificate`, under each record name at which the authority has looked for its challenge. */
export const AuthorityLookedFact = fact<{ at: number }>();
