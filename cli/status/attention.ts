// What needs attention, the most urgent first.
import { Invoice, OrderDetails } from "../../provider/api/types";
import { money } from "../../provider/orders/prices";
import { someOf } from "../some-of";
import { Asset } from "./assets";
import { inWords, isLongPast } from "./dates";
import { DomainDns } from "./dns";
import { Pointing } from "./pointing";
import { OUT_OF_TIME, Served } from "./served";

/** How far ahead an expiry needs attention, unless `--fail-within` looks further. */
const HORIZON_DAYS = 30;
/** What is wrong now comes after what ends this week, and before what ends later. */
const WRONG_NOW = 7.5;
/** What may need no more than patience comes last. */
const UNDER_WAY = Number.MAX_SAFE_INTEGER;

export interface Attention {
  kind: "server" | "domain" | "certificate" | "order" | "invoice" | "record" | "served";
  id: string;
  message: string;
  daysLeft?: number;
  /** It makes `--fail-within` fail. */
  fails: boolean;
  /** `--ignore` names it. */
  ignored?: boolean;
}

export interface Contents {
  servers: Asset[];
  domains: Asset[];
  certificates: Asset[];
  served: Served[];
  orders: (Omit<OrderDetails, "warnings"> & { stuck: boolean })[];
  unpaidInvoices: Invoice[];
}

export interface Outlook {
  dns: DomainDns[];
  pointing: Pointing[];
  /** Those of other customers too. */
  allServers: Asset[];
  failWithin?: number;
  /** The names and ids of what is meant to end. */
  ignore: string[];
}

type Ranked = Attention & { rank: number };

const DOMAIN_TROUBLE: Record<string, [rank: number, text: string]> = {
  failed: [WRONG_NOW, "has a transfer or order that failed"],
  unfinished: [WRONG_NOW, "has an order that is not finished"],
  "transferring out": [WRONG_NOW, "is being transferred to another registrar"],
  "transferring in": [UNDER_WAY, "is being transferred to this account"],
};

const CERTIFICATE_TROUBLE: Record<string, string> = {
  "being validated": "is still being validated",
  unused: "is paid for, but was never requested",
};

const note = (kind: Attention["kind"], id: string, rank: number, message: string): Ranked => ({
  kind,
  id,
  message,
  fails: false,
  rank,
});

function when({ date, daysLeft }: Asset, future: string, past: string): string {
  if (daysLeft === undefined) return `${future} on a date that the API does not show`;
  return `${daysLeft < 0 ? past : future} ${inWords(daysLeft)}, on ${date}`;
}

const labelOf = ({ id, name }: Asset) => `The certificate ${id}${name && ` for ${name}`}`;

/** An end whose date is not shown may be tomorrow. */
const ending = (kind: Attention["kind"], { id, daysLeft }: Asset, message: string, failWithin?: number): Ranked => ({
  ...note(kind, id, daysLeft ?? 0, message),
  daysLeft,
  fails: failWithin !== undefined && (daysLeft ?? 0) <= failWithin,
});

function endings({ servers, domains, certificates }: Contents, failWithin: number | undefined): Ranked[] {
  const cancelled = (kind: "server" | "domain", assets: Asset[]) =>
    assets
      .filter(({ state, daysLeft }) => state === "cancelled" && !isLongPast(daysLeft))
      .map((each) =>
        ending(kind, each, `The ${kind} ${each.name} is cancelled, and ${when(each, "ends", "ended")}.`, failWithin),
      );
  return [
    ...certificates
      .filter(({ state, daysLeft = 0 }) => state === "in use" && daysLeft <= Math.max(HORIZON_DAYS, failWithin ?? 0))
      .map((each) => ending("certificate", each, `${labelOf(each)} ${when(each, "expires", "expired")}.`, failWithin)),
    ...cancelled("server", servers),
    ...cancelled("domain", domains),
  ];
}

function orderNote({ orderId, names, kinds, errors, status, stuck }: Contents["orders"][number]): Ranked {
  const subject = (names.length > 0 ? names : kinds.map((kind) => `a ${kind} product`)).join(", ");
  const label = `The order ${orderId}${subject && ` for ${subject}`}`;
  const cause = (errors.join("; ") || (status ?? "")).replace(/\.$/, "");
  return stuck
    ? note("order", orderId, WRONG_NOW, `${label} is stuck: ${cause}.`)
    : note("order", orderId, UNDER_WAY, `${label} is still open.`);
}

function invoiceNote({ invoiceNr, invoiceDate, totalPrice, paymentUrl }: Invoice): Ranked {
  const payment = paymentUrl ? ` Pay it at ${paymentUrl}` : "";
  const message = `The invoice ${invoiceNr} of ${invoiceDate}, for ${money(totalPrice)}, is unpaid.${payment}`;
  return note("invoice", invoiceNr, WRONG_NOW, message);
}

function keyNotes({ dns }: Outlook): Ranked[] {
  const unchecked = dns.filter(({ keys }) => keys === "unchecked").map(({ domain }) => domain);
  const uncheckedNote = `The DNSSEC keys of ${unchecked.join(", ")} could not be compared with those that DNS serves.`;
  return [
    ...dns.flatMap(({ domain, keys }) =>
      keys === "unfit"
        ? [
            note(
              "domain",
              domain,
              WRONG_NOW,
              `The DNSSEC key of ${domain} at the registry is not one that its nameservers serve, so it is down for validating resolvers. Turn DNSSEC off, or register their key.`,
            ),
          ]
        : [],
    ),
    ...(unchecked[0] ? [note("domain", unchecked[0], UNDER_WAY, uncheckedNote)] : []),
  ];
}

/** A record that outlasts its server sends visitors to whoever gets the address next. A CNAME is mended along with it. */
function pointingNotes({ pointing, allServers, failWithin }: Outlook): Ranked[] {
  return allServers.flatMap((server) => {
    const records = pointing.filter(({ vpsId }) => vpsId === server.id);
    const names = [...new Set(records.map(({ name }) => name))];
    const stopped = `The server ${server.name} is stopped, and records point at it: ${someOf(names)}. Start it with \`mijnhost vps start ${server.id}\`, or point them elsewhere.`;
    if (server.state === "stopped" && names.length > 0) return [note("server", server.id, WRONG_NOW, stopped)];
    return records
      .filter(({ type }) => server.state === "cancelled" && type !== "CNAME")
      .map(({ name, type, ip }) => {
        // The id has the type in it, as the server may have the same name.
        const id = `${name}/${type}`;
        const message = `The record ${id} points at ${ip}, an address of the cancelled server ${server.name}, which ${when(server, "ends", "ended")}. Remove it, or point it elsewhere.`;
        return ending("record", { ...server, id }, message, failWithin);
      });
  });
}

/** One item for each certificate on each server. Its id is the names that it is served for. */
function servedNotes({ served }: Contents, { allServers, failWithin }: Outlook): Ranked[] {
  const near = served.filter(
    ({ state, overdue, daysLeft = 0 }) =>
      state === "for this name" && overdue && daysLeft <= Math.max(HORIZON_DAYS, failWithin ?? 0),
  );
  const keyOf = ({ vpsId, fingerprint }: Served) => `${vpsId} ${fingerprint}`;
  const unseen = served.filter(({ cause }) => cause === OUT_OF_TIME).length;
  const late = `There was no time left to look at the certificates of ${unseen} names. Use --tag to look at fewer in one run.`;
  return [
    ...[...new Map(near.map((each) => [keyOf(each), each])).values()].map((each) => {
      const names = [...new Set(near.filter((other) => keyOf(other) === keyOf(each)).map(({ name }) => name))];
      const server = allServers.find(({ id }) => id === each.vpsId) as Asset;
      const asset = { ...each, id: names.join(", ") };
      const message = `The certificate that ${server.name} serves for ${someOf(names)} ${when(asset, "expires", "expired")}. Check that the job which renews it still runs, and that the server gets the new one.`;
      return ending("served", asset, message, failWithin);
    }),
    ...(unseen > 0 ? [{ ...note("served", "", WRONG_NOW, late), fails: failWithin !== undefined }] : []),
  ];
}

/** A certificate may go on serving its other names, so all of them must be given. */
function isIgnored({ kind, id }: Ranked, { servers, certificates }: Contents, ignore: string[]): boolean {
  const assets = kind === "server" ? servers : kind === "certificate" ? certificates : [];
  const names = (kind === "served" ? id : assets.find((each) => each.id === id)?.name)?.split(", ");
  const isGiven = (name: string) => ignore.includes(name) || ignore.includes(name.replace(/^(www|\*)\./, ""));
  return (
    ignore.includes(id.toLowerCase()) ||
    (names?.every(kind === "server" ? (name) => ignore.includes(name) : isGiven) ?? false)
  );
}

export function attentionFor(contents: Contents, outlook: Outlook): Attention[] {
  const ends = [
    ...endings(contents, outlook.failWithin),
    ...servedNotes(contents, outlook),
    ...keyNotes(outlook),
    ...pointingNotes(outlook),
  ];
  const ignored = new Set(ends.filter((each) => "daysLeft" in each && isIgnored(each, contents, outlook.ignore)));
  const { domains, certificates, orders, unpaidInvoices } = contents;
  const all = [
    ...ends.map((each) => (ignored.has(each) ? { ...each, fails: false, ignored: true, rank: UNDER_WAY } : each)),
    ...domains.flatMap(({ id, name, state }) => {
      const trouble = Object.hasOwn(DOMAIN_TROUBLE, state) ? DOMAIN_TROUBLE[state] : undefined;
      return trouble ? note("domain", id, trouble[0], `The domain ${name} ${trouble[1]}.`) : [];
    }),
    ...orders.map(orderNote),
    ...unpaidInvoices.map(invoiceNote),
    ...certificates.flatMap((each) => {
      const trouble = CERTIFICATE_TROUBLE[each.state];
      return trouble ? note("certificate", each.id, UNDER_WAY, `${labelOf(each)} ${trouble}.`) : [];
    }),
  ];
  return all
    .sort((a, b) => a.rank - b.rank)
    .map(({ kind, id, message, daysLeft, fails, ignored }) => ({ kind, id, message, daysLeft, fails, ignored }));
}
