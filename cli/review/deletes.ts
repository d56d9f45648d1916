// Pulumi calls no provider to preview a delete. So what one does is worked out here, from the old state.
import { isObject } from "../../provider/api/json";
import { printableLine } from "../../provider/framework/printable";
import { RECORDS_INPUT } from "../../provider/framework/wire";
import { resourceOf } from "../../provider/resources";
import { ResourceState } from "./preview";
import { Said } from "./resources";

export interface Staying {
  kind?: string;
  state: ResourceState;
}

type Describe = (old: ResourceState, staying: Staying[]) => Said[];

const text = (value: unknown) => (typeof value === "string" ? printableLine(value) : "");

export const domainOf = ({ inputs }: ResourceState): string =>
  text(inputs.domain ?? inputs.domainName ?? inputs.validationZone);

/** The index is absent when the values are secret. */
export function recordsOf({ inputs }: ResourceState): string[] {
  const index = inputs[RECORDS_INPUT];
  return Object.entries(isObject(index) ? index : {}).flatMap(([set, values]) =>
    Object.keys(isObject(values) ? values : {}).map((value) => text(`${set} ${value}`)),
  );
}

const deleteRecord: Describe = (old, staying) => {
  const domain = domainOf(old);
  const records = recordsOf(old);
  if (records.length === 0)
    return [{ says: `Removes its values from ${text(old.outputs.fqdn)} ${text(old.inputs.type)}.`, loses: true }];
  const declared = new Set(staying.flatMap(({ state }) => (domainOf(state) === domain ? recordsOf(state) : [])));
  return records.map((record) =>
    declared.has(record)
      ? { says: `Leaves ${record} in place, as another resource declares it.` }
      : { says: `${domain}: - ${record}`, loses: true },
  );
};

const deleteVps: Describe = ({ outputs: { cancelled, hostname, monthlyPrice } }) => {
  if (cancelled === true) return [{ says: `Forgets ${text(hostname)}, which is cancelled already.` }];
  const says = `Cancels the server ${text(hostname)}. It is billed until the end of its period, and then wiped.`;
  return [
    {
      says,
      loses: true,
      cost: { euros: typeof monthlyPrice === "number" ? -monthlyPrice : undefined, per: "month" },
      saves: true,
    },
  ];
};

const deleteDomain: Describe = (old) => [
  old.inputs.cancelOnDelete
    ? { says: `Cancels ${domainOf(old)} at the end of its period.`, loses: true }
    : { says: `Forgets ${domainOf(old)}, which stays registered and keeps renewing.` },
];

const DESCRIBED: Partial<Record<string, Describe>> = { DnsRecord: deleteRecord, Vps: deleteVps, Domain: deleteDomain };

/** What a resource of the same kind must name to take the object over. */
function identities({ id, inputs, outputs }: ResourceState): string[] {
  const byAlias = text(inputs.alias).toLowerCase();
  const ids = [id, inputs.adoptId, inputs.domainName, outputs.vpsId, outputs.certificateId].map(text);
  return [...ids, byAlias && `alias ${byAlias}`].filter((each) => each !== "" && each !== "[secret]");
}

export function describeDelete(kind: string, old: ResourceState, staying: Staying[]): Said[] {
  if (old.retainOnDelete || old.external) return [{ says: "Forgets it, and leaves the account as it is." }];
  const own = kind === "DnsRecord" ? [] : identities(old);
  if (staying.some((other) => other.kind === kind && identities(other.state).some((each) => own.includes(each))))
    return [{ says: "Leaves it in place, as another resource now holds it." }];
  const { onDelete, deletesNothing } = resourceOf(kind);
  return DESCRIBED[kind]?.(old, staying) ?? [{ says: onDelete, loses: !deletesNothing }];
}
