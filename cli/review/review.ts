// A preview as a reviewer needs it. This is also what `--json` prints.
import { Cost, GONE } from "../../provider/framework/lines";
import { printableLine } from "../../provider/framework/printable";
import { toCents } from "../../provider/orders/prices";
import { describeDelete, domainOf, recordsOf, Staying } from "./deletes";
import { Diagnostic, Preview, PreviewStep } from "./preview";
import { nameOf, resourcesIn, Reviewed, Said } from "./resources";

export interface Finding {
  resource: string;
  text: string;
}

export interface Charge extends Finding {
  /** Without VAT, and below zero for a cancellation. Null when it is not known. */
  euros: number | null;
  per: Cost["per"];
}

export interface Change {
  resource: string;
  /** Null for a resource that belongs to no domain. */
  domain: string | null;
  /** As Pulumi names them: create, update, replace, delete or import. */
  operations: string[];
  lines: string[];
}

export interface Review {
  /** Then the rest is only what the preview got to. */
  failed: boolean;
  errors: Finding[];
  losses: Finding[];
  /** The totals leave out the prices that are not known. */
  cost: { monthly: number; once: number; charges: Charge[]; cancellations: Charge[] };
  unknown: Finding[];
  warnings: Finding[];
  drift: Finding[];
  changes: Change[];
}

const UNCHANGED = ["same", "refresh", "read", "read-replacement", "create-replacement", "remove-pending-replace"];
const REMOVALS = ["delete", "replace", "delete-replaced"];
/** Its own steps follow from those of the resources. */
const BOOKKEEPING = /^pulumi:(pulumi:Stack|providers:)/;

/** A replacement can be listed in parts too. A part that stands alone is left over from an earlier run. */
function changingSteps({ steps, label }: Reviewed): PreviewStep[] {
  const replaced = steps.some(({ op }) => op === "replace");
  if (BOOKKEEPING.test(label)) return [];
  return steps.filter(({ op }) => !UNCHANGED.includes(op) && !(replaced && op === "delete-replaced"));
}

function linesOf(resource: Reviewed, staying: Staying[]): Said[] {
  const { kind, lines } = resource;
  if (lines.some(({ drift, says }) => drift && says === GONE)) return lines;
  const steps = changingSteps(resource);
  const deletes = steps.flatMap(({ op, oldState }) =>
    kind && oldState && REMOVALS.includes(op) ? describeDelete(kind, oldState, staying) : [],
  );
  // The provider cannot compare new records with a zone that is not there yet.
  const uncompared = lines.some(({ unknown }) => unknown) && !lines.some(({ says }) => /^\S+: [-+~] /.test(says));
  const additions = steps.flatMap(({ op, newState }) =>
    uncompared && op === "create" && newState ? recordsOf(newState).map((record) => ({ says: `+ ${record}` })) : [],
  );
  return [...lines, ...additions, ...deletes];
}

/** The program's errors, and other providers', may quote a secret. Ours do not. */
function errorOf({ urn, message }: Diagnostic): Finding {
  const { label = "Pulumi", kind } = urn ? nameOf(urn) : ({} as Partial<Reviewed>);
  const own = message.replace(/^error: (\S+ resource '.*?' has a problem: )?/, "").trim();
  return {
    resource: BOOKKEEPING.test(label) ? "Pulumi" : label,
    text: kind ? printableLine(own.replace(/\s*\n\s*/g, " ")) : "Run the preview without --json to read this error.",
  };
}

const total = (charges: Charge[], period: Cost["per"]) =>
  toCents(charges.reduce((sum, { euros, per }) => sum + (per === period ? (euros ?? 0) : 0), 0));

export function review(preview: Preview): Review {
  const named = resourcesIn(preview).sort((a, b) => a.label.localeCompare(b.label, "en"));
  const staying = named.flatMap(({ kind, steps }) =>
    steps.flatMap(({ op, newState }) => (newState && op !== "refresh" ? [{ kind, state: newState }] : [])),
  );
  const resources = named.map((resource) => ({ ...resource, lines: linesOf(resource, staying) }));
  const all = resources.flatMap(({ label, lines }) => lines.map((line) => ({ ...line, resource: label })));
  const found = (wanted: (line: Said) => unknown) =>
    all.filter(wanted).map(({ resource, says }) => ({ resource, text: says }));
  const priced = (saving: boolean) =>
    all.flatMap(({ resource, says, cost, saves = false }) =>
      cost && saves === saving ? [{ resource, text: says, euros: cost.euros ?? null, per: cost.per }] : [],
    );
  const [charges, cancellations] = [priced(false), priced(true)];
  const both = [...charges, ...cancellations];
  const errors = (preview.diagnostics ?? []).filter(({ severity }) => severity === "error").map(errorOf);

  const changes = resources.flatMap((resource): Change[] => {
    const steps = changingSteps(resource);
    const state = steps[0]?.newState ?? steps[0]?.oldState;
    if (steps.length === 0) return [];
    const domain = (resource.kind && state && domainOf(state)) || "";
    const lines = resource.lines.filter(({ drift }) => !drift).map(({ says }) => says);
    return [
      {
        resource: resource.label,
        domain: /^[^\s[]+\.\S+$/.test(domain) ? domain : null,
        operations: steps.map(({ op }) => printableLine(op)),
        lines: lines.map((line) => (line.startsWith(`${domain}: `) ? line.slice(domain.length + 2) : line)),
      },
    ];
  });

  return {
    failed: errors.length > 0 || !preview.changeSummary,
    errors: errors.filter(
      (error, at) => errors.findIndex((other) => JSON.stringify(other) === JSON.stringify(error)) === at,
    ),
    losses: found(({ loses }) => loses),
    cost: { monthly: total(both, "month"), once: total(both, "once"), charges, cancellations },
    unknown: found(({ unknown }) => unknown),
    warnings: found(({ warns, loses, unknown, drift }) => warns && !loses && !unknown && !drift),
    drift: found(({ drift }) => drift),
    changes,
  };
}
