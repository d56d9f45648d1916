// A preview as a reviewer needs it. This is also what `--json` prints.
import { Cost } from "../../provider/framework/format/lines";
import { printableLine } from "../../provider/framework/format/printable";
import { stateTag } from "../../provider/framework/format/saved-delete";
import { toCents } from "../../provider/orders/prices";
import { describeDelete, domainOf, givenUpBy, Takeovers } from "./deletes";
import { Diagnostic, Preview, PreviewStep, ResourceState } from "./preview";
import { isLookUp, nameOf, resourcesIn, ReviewedResource, ReviewLine } from "./resources";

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
  cost: { monthly: number; yearly: number; once: number; charges: Charge[]; cancellations: Charge[] };
  /** `warns` marks those that `--fail-on warning` counts. */
  unknown: (Finding & { warns?: boolean })[];
  /** Also those that are in `dnsErrors`. */
  warnings: Finding[];
  /** The findings of the DNS checks that have the level error. */
  dnsErrors: Finding[];
  drift: Finding[];
  changes: Change[];
}

const UNCHANGED = ["same", "refresh", "read", "read-replacement", "create-replacement", "remove-pending-replace"];
const REMOVALS = ["delete", "replace", "delete-replaced"];
/** Its own steps follow from those of the resources. */
const BOOKKEEPING = /^pulumi:(pulumi:Stack|providers:)/;

/** A replacement can be listed in parts too. The delete of another resource of this name is left over from an earlier run. */
function changingSteps({ steps, label }: ReviewedResource): PreviewStep[] {
  const tagOf = ({ oldState }: PreviewStep) => oldState && stateTag(oldState.id, oldState.outputs);
  const replaced = steps.filter(({ op }) => op === "replace").map(tagOf);
  const isPart = (step: PreviewStep) => step.op === "delete-replaced" && replaced.includes(tagOf(step));
  return BOOKKEEPING.test(label) ? [] : steps.filter((step) => !UNCHANGED.includes(step.op) && !isPart(step));
}

const deletedStates = (resource: ReviewedResource): ResourceState[] =>
  changingSteps(resource).flatMap(({ op, oldState }) => (resource.kind && REMOVALS.includes(op) && oldState) || []);

/** The provider cannot see other stacks. So only a rename, in which this stack gives the object up, is beyond doubt. */
function adoptionWarnings(resources: ReviewedResource[]): (resource: ReviewedResource) => ReviewLine[] {
  let isGivenUp: ReturnType<typeof givenUpBy> | undefined;
  return (resource) =>
    resource.lines
      .filter(({ takeover }) => takeover?.isPaid && !isLookUp(resource))
      .filter((line) => !(isGivenUp ??= givenUpBy(resources.flatMap(deletedStates)))(line))
      .map(({ says }) => ({
        says: `No resource of this stack gives up ${says}. Check that no other stack manages it, as each could then change or cancel it.`,
        warns: true,
      }));
}

function linesOf(resource: ReviewedResource, takeovers: Takeovers): ReviewLine[] {
  const { lines } = resource;
  // A refresh shows an object that has gone as a delete.
  const hasGone = ({ id, outputs }: ResourceState) => lines.some(({ gone }) => gone && gone === stateTag(id, outputs));
  const deletes = deletedStates(resource).flatMap((old) => (hasGone(old) ? [] : describeDelete(old, takeovers)));
  // The create of a replacement may already remove what the old resource holds.
  const losses = new Set(lines.flatMap(({ says, loses }) => (loses ? says : [])));
  return [...lines.filter(({ takeover }) => !takeover), ...deletes.filter(({ says }) => !losses.has(says))];
}

/** The program's errors, and other providers', may quote a secret. Ours do not. */
function errorOf({ urn, message }: Diagnostic): Finding {
  const { label = "Pulumi", kind } = urn ? nameOf(urn) : ({} as Partial<ReviewedResource>);
  const own = message.replace(/^error: (\S+ resource '.*?' has a problem: |Preview failed: )?/, "").trim();
  return {
    resource: BOOKKEEPING.test(label) ? "Pulumi" : label,
    text: kind ? printableLine(own.replace(/\s*\n\s*/g, " ")) : "Run the preview without --json to read this error.",
  };
}

const total = (charges: Charge[], period: Cost["per"]) =>
  toCents(charges.reduce((sum, { euros, per }) => sum + (per === period ? (euros ?? 0) : 0), 0));

export function review(preview: Preview): Review {
  const collator = new Intl.Collator("en");
  const named = resourcesIn(preview).sort((a, b) => collator.compare(a.label, b.label));
  const takeovers = new Takeovers(named);
  const adoptions = adoptionWarnings(named);
  const resources = named.map((resource) => ({
    ...resource,
    lines: [...linesOf(resource, takeovers), ...adoptions(resource)],
  }));
  const all = resources.flatMap(({ label, lines }) => lines.map((line) => ({ ...line, resource: label })));
  const found = (wanted: (line: ReviewLine) => unknown) =>
    all.filter(wanted).map(({ resource, says }) => ({ resource, text: says }));
  const priced = (saving: boolean) =>
    all.flatMap(({ resource, says, cost, saves = false }) =>
      cost && saves === saving
        ? [
            {
              resource,
              text: says,
              euros: cost.euros ? (saves ? -cost.euros : cost.euros) : (cost.euros ?? null),
              per: cost.per,
            },
          ]
        : [],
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
    errors: [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()],
    losses: found(({ loses }) => loses),
    cost: {
      monthly: total(both, "month"),
      yearly: total(both, "year"),
      once: total(both, "once"),
      charges,
      cancellations,
    },
    unknown: all
      .filter(({ unknown }) => unknown)
      .map(({ resource, says, warns, loses }) => ({ resource, text: says, ...(warns && !loses && { warns }) })),
    warnings: found(({ warns, loses, unknown, drift }) => warns && !loses && !unknown && !drift),
    dnsErrors: found(({ error }) => error),
    drift: found(({ drift }) => drift),
    changes,
  };
}
