import { fact } from "../framework/program/fact";
import { digestOf } from "../shared/digest";

/** Published by a registered `AcmeAccount`, under `accountKeyAt`. */
export const AcmeAccountFact = fact<{ url: string }>();

export const accountKeyAt = (directory: string, keyPem: string): string => `${directory} ${digestOf(keyPem)}`;
