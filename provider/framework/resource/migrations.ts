// Opens the private output of earlier state formats.
import { Props } from "./field";

export const STATE_VERSION = 3;

interface Order {
  phase: "unclear" | "pending" | "failed";
  orderId?: string;
  body: Props;
  retryOrder?: string;
  openBefore: string[];
  packagesBefore?: string[];
}

/** It kept no record of ownership, so all that it holds counts as owned. */
interface Version1 {
  unfinished?: boolean;
  declared: string[];
  /** Each resource's private notes. */
  memo: Props & { order?: Order };
}

type Migration = (id: string, outputs: Props, saved: Version1) => Props;

function orderOf({ retryOrder }: Props, { order }: Version1["memo"]): Props {
  return {
    order: order && { ...order, retryOrder: undefined, phase: order.phase === "pending" ? "placed" : order.phase },
    usedRetries: [(order ? order.retryOrder : retryOrder) ?? []].flat(),
  };
}

const byId: Migration = (id) => ({ id });

const OWNED: Partial<Record<string, Migration>> = {
  Vps(_, outputs, { memo }) {
    const totals = Object.entries({
      ...Object.fromEntries(
        Object.entries((outputs.customizations ?? {}) as Props).map(([part, n]) => [`customizations.${part}`, n]),
      ),
      backupStorage: outputs.backupStorage,
    }).flatMap(([key, total]) => (typeof total === "number" ? [[key, [[String(total)]]] as const] : []));
    return {
      ...orderOf(outputs, memo),
      vpsId: outputs.vpsId || undefined,
      specs: { ...(memo.spellings as Props | undefined), ...Object.fromEntries(totals) },
      highestReinstall: memo.highestReinstall ?? outputs.highestReinstallCount,
      lastSet: memo.sent,
    };
  },
  Certificate: (_, outputs, { memo: { misfit, ...memo } }) => ({
    ...memo,
    ...orderOf(outputs, memo),
    certificateId: outputs.certificateId || undefined,
    mismatch: misfit,
  }),
  Domain: (id, outputs, { memo }) => ({ ...orderOf(outputs, memo), domain: memo.order ? undefined : id }),
  // An unfinished entry may come from a create that wrote nothing, so other people's values need consent.
  DnsRecord: (_, { domain, name, type, values, shared }, { memo, unfinished }) => ({
    ...memo,
    record: { domain, name, type, values },
    wholeSet: !shared && !unfinished,
  }),
  DnsZone: (_, { currentRecords }, { memo, unfinished }) => ({
    ...memo,
    zone: !unfinished || (currentRecords as unknown[]).length > 0,
  }),
  ContactProfile: byId,
  NameserverProfile: byId,
  DnsTemplate: byId,
};

function fromVersion1(kind: string, id: string, outputs: Props, saved: Version1) {
  return {
    declared: saved.declared.filter((key) => key !== "highestReinstallCount"),
    owned: OWNED[kind]?.(id, outputs, saved) ?? {},
    // A zone noted its drift in this output.
    unfinished: saved.unfinished || outputs.outsideChanges !== undefined || undefined,
  };
}

const fromVersion2 = ({ assumed, ...owned }: Props) => ({ owned: { ...owned, lastSet: assumed } });

export function migrate<S extends { version: number; owned: Props }>(
  kind: string,
  id: string,
  outputs: Props,
  saved: S,
): S {
  if (saved.version === 1) return { ...saved, ...fromVersion1(kind, id, outputs, saved as S & Version1) };
  return saved.version === 2 ? { ...saved, ...fromVersion2(saved.owned) } : saved;
}
