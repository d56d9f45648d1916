import { RecordSet } from "../dns/records/record-set";
import { fact } from "../framework/program/fact";

export interface TemplateInProgram {
  alias?: string;
  /** Absent until it is created. */
  templateId?: string;
  isDefault?: boolean;
  /** The zone that its text is for. This and `sets` parse that text, so they are called only when needed. */
  origin: () => string | undefined;
  /** Undefined while they are not known. */
  sets: () => readonly RecordSet[] | undefined;
}

/** Published by a `DnsTemplate`. Its alias and id may both be unknown, so it has no key, and is found with `findAll`. */
export const TemplateFact = fact<TemplateInProgram>();
