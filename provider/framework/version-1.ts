// Opens state of format 1, which kept no record of ownership. All that it holds counts as owned.
import { Props } from "./field";
import type { Private } from "./state";

interface Order {
  phase: "unclear" | "pending" | "failed";
  orderId?: string;
  body: Props;
  retryOrder?: string;
  openBefore: string[];
  packagesBefore?: string[];
}

export interface Version1 extends Omit<Private, "owned"> {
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
      assumed: memo.sent,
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

export function fromVersion1(kind: string, id: string, outputs: Props, saved: Version1): Private {
  return {
    ...saved,
    declared: saved.declared.filter((key) => key !== "highestReinstallCount"),
    owned: OWNED[kind]?.(id, outputs, saved) ?? {},
    // A zone noted its drift in this output.
    unfinished: saved.unfinished || outputs.outsideChanges !== undefined || undefined,
  };
}
