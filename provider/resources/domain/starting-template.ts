// The template that an ordered domain starts with, as this run will leave it.
import { unlessInvalid } from "../../api/errors";
import { RecordSet } from "../../dns/records/record-set";
import { fromRows, originOf, setsOf } from "../../dns/zone/template";
import { Context, Holder } from "../../framework/resource/context";

/** Every DnsTemplate shares this key. */
export const TEMPLATES_CLAIM = "the DNS templates";

interface Starting {
  /** Absent when the order has no template. */
  alias?: string;
  /** The zone that its text is for. */
  origin?: string;
  /** Absent while they are not known. */
  sets?: readonly RecordSet[];
}

const asDeclared = ({ inputs }: Holder): Starting => ({
  alias: inputs.alias as string,
  origin: typeof inputs.zonefile === "string" ? originOf(inputs.zonefile) : undefined,
  sets: unlessInvalid(() => setsOf(inputs)),
});

/** Without an id, it is the account's default. While the id `isUnknown`, it is any of those that this run changes. */
export async function startingTemplates(
  { api, claims }: Context,
  id: string | undefined,
  isUnknown: boolean,
): Promise<Starting[]> {
  const changing = claims.holders(TEMPLATES_CLAIM).filter(({ step }) => step === "change");
  if (isUnknown) return changing.length > 0 ? changing.map(asDeclared) : [{}];
  const newDefault = id === undefined && changing.find(({ inputs }) => inputs.isDefault);
  if (newDefault) return [asDeclared(newDefault)];
  const chosen = id ?? (await api.templates.list()).find(({ isDefault }) => isDefault)?.templateId;
  const declared = changing.find(({ state }) => chosen !== undefined && state.owned.id === chosen);
  if (declared) return [asDeclared(declared)];
  const found = chosen === undefined ? undefined : await api.templates.find(chosen);
  return [{ alias: found?.alias, sets: fromRows(found?.records ?? []) }];
}
