// DNS edits in words.
import { note, Note } from "../../framework/resource/steps";
import { fullName } from "../records/names";
import { setLabel } from "../records/record-objects";
import { RecordSet, RowTest, SetName } from "../records/record-set";
import { describeSet } from "../records/set-changes";
import { whyPut } from "../writer/requests";
import { additions, Edit, needsNewTtl, overwritten, removals } from "../zone/edits";
import { describeRow, LiveRow, Zone } from "../zone/zone";
import { rowText } from "../zonefile/row-text";

const MOST_ADDITIONS_NAMED = 100;

export interface Describing {
  /** Overwriting any other value is a loss. */
  isOurs: RowTest;
  /** The program holds the values as secrets. */
  secret?: boolean;
  /** A zone cannot know whether a row that it has ignored is another resource's secret, so it does not show its value. */
  wasIgnored?: RowTest;
}

const isSecretValue = ({ isOurs, secret, wasIgnored }: Describing, set: SetName, value: string): boolean =>
  (isOurs(set, value) ? secret : wasIgnored?.(set, value)) ?? false;

function describeEdit(zone: Zone, edit: Edit, describing: Describing): Note[] {
  const { isOurs, secret } = describing;
  const leaving = [...new Set(removals(zone, edit).map(({ meaning }) => meaning))];
  return describeSet(zone.domain, setLabel(zone.domain, edit), {
    removed: leaving.map((value) => ({
      value: isSecretValue(describing, edit, value) ? "[secret]" : value,
      foreign: !isOurs(edit, value),
    })),
    added: additions(zone, edit).map((value) => (secret ? "[secret]" : value)),
    ttl: zone.get(edit)?.ttl,
    ttls: needsNewTtl(zone, edit) ? [zone.get(edit)?.ttl, edit.ttl] : undefined,
  });
}

/** The line for a set whose new values are not known yet, but are at least `least` in number. */
export function describeUnknownSet(zone: Zone, olds: RecordSet, least: number, describing: Describing): Note {
  const { isOurs, secret } = describing;
  const { values } = olds;
  const shown = values.map((value) => (isSecretValue(describing, olds, value) ? "[secret]" : value));
  const before = values.length > 0 ? `${secret ? "[secret]" : shown.join(", ")} -> ` : "";
  return note(`${zone.domain}: ${before ? "~" : "+"} ${setLabel(zone.domain, olds)} ${before}(not known yet)`, {
    unknown: true,
    loses: values.length > least || values.some((value) => !isOurs(olds, value)),
  });
}

/** A line for each change. All that goes or changes is named; past a limit, additions are only counted. */
export function describeEdits(zone: Zone, edits: Edit[], describing: Describing): Note[] {
  const isNew = (edit: Edit) => zone.get(edit) === undefined;
  const added = edits.filter(isNew);
  const unnamed = added.length - MOST_ADDITIONS_NAMED;
  return [
    ...[...edits.filter((edit) => !isNew(edit)), ...added.slice(0, MOST_ADDITIONS_NAMED)].flatMap((edit) =>
      describeEdit(zone, edit, describing),
    ),
    ...(unnamed > 0 ? [note(`${zone.domain}: + ${unnamed} more sets`)] : []),
  ];
}

/** A PUT is the one request that can lose a row unseen, so a preview says when there is one. */
export function describePut(zone: Zone, edits: Edit[], bulk = false): Note[] {
  const cause = whyPut(zone, edits, bulk);
  if (!cause) return [];
  const why =
    cause === "many"
      ? "as it would take too many requests otherwise"
      : `as ${setLabel(zone.domain, cause)} gets several values`;
  return [note(`${zone.domain}: This replaces the whole zone, ${why}. All other rows are sent back as they are.`)];
}

/** The rows that are about to go or change, as zone text from which they can be put back. */
export function describeOldRows(zone: Zone, edits: Edit[], describing: Describing): Note[] {
  const lines = edits.flatMap((edit) =>
    overwritten(zone, edit).map(({ ttl, meaning: value }) =>
      isSecretValue(describing, edit, value)
        ? `; ${edit.name}. ${ttl} IN ${edit.type} [secret]`
        : rowText({ name: edit.name, type: edit.type, ttl, value }),
    ),
  );
  const heading = `; These rows of ${zone.domain} are about to be removed or overwritten:`;
  return lines.length > 0 ? [heading, ...lines].map((says) => note(says)) : [];
}

/** A row for the writer's errors and warnings. */
export function rowDescriber({ domain }: Zone, describing?: Describing): (row: LiveRow) => string {
  return (row) => {
    const set = { name: fullName(row.name, domain), type: row.type.toUpperCase() };
    const isSecret = describing && isSecretValue(describing, set, row.meaning);
    return describeRow(isSecret ? { ...row, value: "[secret]" } : row);
  };
}
