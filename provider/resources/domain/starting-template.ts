// The template that an ordered domain starts with, as this run will leave it.
import { RecordSet } from "../../dns/records/record-set";
import { fromRows } from "../../dns/zone/template";
import { TemplateFact, TemplateInProgram } from "../../facts/dns-template";
import { Context } from "../../framework/resource/context";

interface Starting {
  /** Absent when the order has no template. */
  alias?: string;
  /** The zone that its text is for. */
  origin?: string;
  /** Absent while they are not known. */
  sets?: readonly RecordSet[];
}

const asDeclared = ({ alias, origin, sets }: TemplateInProgram): Starting => ({
  alias,
  origin: origin(),
  sets: sets(),
});

/** Without an id, it is the account's default. While the id `isUnknown`, it is any of those that this run changes. */
export async function startingTemplates(
  { api, program }: Context,
  id: string | undefined,
  isUnknown: boolean,
): Promise<Starting[]> {
  const changing = program.findAll(TemplateFact).filter(({ changes }) => changes);
  if (isUnknown) return changing.length > 0 ? changing.map(asDeclared) : [{}];
  const newDefault = id === undefined && changing.find(({ isDefault }) => isDefault);
  if (newDefault) return [asDeclared(newDefault)];
  const chosen = id ?? (await api.templates.list()).find(({ isDefault }) => isDefault)?.templateId;
  const declared = changing.find(({ templateId }) => chosen !== undefined && templateId === chosen);
  if (declared) return [asDeclared(declared)];
  const found = chosen === undefined ? undefined : await api.templates.find(chosen);
  return [{ alias: found?.alias, sets: fromRows(found?.records ?? []) }];
}
