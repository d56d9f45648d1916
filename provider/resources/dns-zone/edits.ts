// Which rows a DnsZone changes, and which it spares. A plan and a refresh ask alike.
import { ignoring } from "../../api/errors";
import { RowTest, SetName } from "../../dns/records/record-set";
import { withStoredTtl } from "../../dns/records/rounded-ttls";
import { hasValidationName, isStandIn, mayValidate, rowKey, validationRows } from "../../dns/records/validation-rows";
import { isSpf } from "../../dns/records/values";
import { recordValuesAt } from "../../dns/steps/declarations";
import { rowsOfOthers } from "../../dns/steps/validation";
import { planZone } from "../../dns/zone/whole-zone";
import { Zone } from "../../dns/zone/zone";
import { Context } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { declarationOf, DeclaredZone, readableDeclaration, ZoneDeclaration } from "./declaration";
import { ZoneState } from "./fields";

/** The test for a row that the last update declared, that a failed one sent, or that only stands in for a wildcard. */
export function ownRows({ owned, declared }: ZoneState): RowTest {
  const { zone } = owned;
  const sent = new Set(owned.sent);
  const wasDeclared: RowTest = (set, value) => readableDeclaration(declared)?.valuesOf(set)?.includes(value) ?? false;
  return (set, value) =>
    isStandIn(set, value) || sent.has(rowKey(set, value)) || (zone === true && wasDeclared(set, value));
}

const accountValidations = sharedRead(async (api) =>
  ((await api.certificates.list().catch(ignoring("forbidden"))) ?? []).flatMap(({ validations }) => validations),
);

const keysOf = (rows: (SetName & { value: string })[]) => new Set(rows.map((row) => rowKey(row, row.value)));

/** The test for a row that `keep` cannot just keep: it cannot stand beside a declared one, or has taken its place. */
function inTheWay({ typesAt, valuesOf }: ZoneDeclaration, isOurs: RowTest) {
  return (zone: Zone, set: SetName, value: string): boolean => {
    if (set.type === "CNAME") return typesAt(set.name).length > 0;
    const declared = valuesOf(set);
    if (!declared) return valuesOf({ name: set.name, type: "CNAME" }) !== undefined;
    if (set.type === "TXT") return isSpf(set.type, value) && declared.some((each) => isSpf(set.type, each));
    return !zone.valuesOf(set).some((live) => declared.includes(live) || isOurs(set, live));
  };
}

/** A function from a read of the zone to the edits that make it as declared. `view` shows which rows need a closer look. */
export async function editsToward(context: Context<ZoneState>, inputs: DeclaredZone, view: Zone) {
  const declaration = declarationOf(inputs);
  const { ignores, ignoresValue, valuesOf } = declaration;
  const isOurs = ownRows(context.state);
  const isForValidation = (set: SetName) => hasValidationName(set) && !valuesOf(set);
  const doubtful = view.sets.some(
    (set) =>
      mayValidate(set) &&
      !ignores(set) &&
      !isForValidation(set) &&
      set.values.some((value) => !valuesOf(set)?.includes(value) && !isOurs(set, value)),
  );
  const expected = keysOf(doubtful ? validationRows(await context.shared(accountValidations).get(), view.domain) : []);
  const held = keysOf(rowsOfOthers(context, view.domain));
  const blocks = inputs.undeclaredRecords === "keep" ? inTheWay(declaration, isOurs) : undefined;

  function spares(zone: Zone, set: SetName, value: string): boolean {
    if (isStandIn(set, value)) return declaration.typesAt(set.name).length === 0;
    if (held.has(rowKey(set, value)) || ignoresValue(set, value)) return true;
    if (blocks && recordValuesAt(context, zone.domain, set).includes(value)) return true;
    const mayStay = isForValidation(set) || expected.has(rowKey(set, value)) || blocks?.(zone, set, value) === false;
    return mayStay && !isOurs(set, value);
  }

  const sets = declaration.sets.map((set) => withStoredTtl(context.state.owned, set));
  return (zone: Zone) => planZone(zone, { sets, ignores, spares: (set, value) => spares(zone, set, value) });
}
