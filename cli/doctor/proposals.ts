// Entries for mijnhost:responseMap, proposed from the key names and types of an answer. They are for a person to check.
import { asRows } from "../../provider/api/paging";
import { everythingIn, Found } from "../../provider/api/readings/paths";
import { ResponseMap } from "../../provider/api/readings/response-map";
import { asAddress } from "../../provider/api/readings/servers";
import { isList, ReadingName } from "../../provider/api/readings/table";

export interface Proposal {
  /** Absent when several paths fit equally well. */
  entry?: ResponseMap[ReadingName];
  candidates: string[];
  caution?: string;
}

interface Likeness {
  type: (value: unknown) => boolean;
  name: RegExp;
  /** The type alone will do when only one key has it. */
  sole?: boolean;
}

const textLike = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);
const isId = (value: unknown) => Number.isInteger(value) || textLike(/^\d+$/)(value);
const isText = textLike(/\S/);
const isFlag = (value: unknown) => typeof value === "boolean";
const isHostname = textLike(/^([\w-]+\.)+[a-z][\w-]*\.?$/i);
const isIp = (value: unknown) => asAddress(value) !== undefined;
const isState = (value: unknown) =>
  typeof value !== "object" && /^(\d{1,2}|[a-z][a-z _-]{0,19})$/i.test(`${value as string}`);

const ID: Likeness = { type: isId, name: /(id|ref|nr|number|nummer|key)$/i, sole: true };
const HOSTNAME: Likeness = { type: isHostname, name: /name|naam|fqdn/i, sole: true };
const STATE: Likeness = { type: isState, name: /power|stat(e|us)|toestand|running/i, sole: true };
const LIST: Likeness = { type: (value) => asRows(value, value) !== undefined, name: /list|rows|items/i, sole: true };

// Nothing is proposed for what an order is for: a wrong guess there would let a second order through.
const LIKENESS: Partial<Record<ReadingName, Likeness>> = {
  "serverRow.id": ID,
  "serverRow.hostname": HOSTNAME,
  "server.hostname": HOSTNAME,
  "server.addresses": { type: isIp, name: /./ },
  "server.power": STATE,
  "server.cancelled": { type: isFlag, name: /cancell?ed|terminated|opgezegd/i },
  "server.productId": { type: isId, name: /product|plan|package/i },
  "server.image": { type: isText, name: /image|template|distro|operating/i },
  "server.locked": { type: isFlag, name: /busy|bezig/i },
  "address.reverse": { type: isHostname, name: /rev|ptr|dns/i },
  "image.id": ID,
  "image.slug": { type: textLike(/^[a-z][\w.-]*$/), name: /slug|code|key/i, sole: true },
  "image.name": { type: isText, name: /name|naam|descr|title/i },
  "sshKey.id": ID,
  "sshKey.name": { type: isText, name: /name|naam|descr|title/i },
  "sshKey.publicKey": { type: textLike(/ AAAA/), name: /./ },
  "orderRow.id": ID,
  "order.status": STATE,
  "order.errors": { type: isText, name: /err|fout/i },
  "certificateRow.id": ID,
  "caller.ip": { type: isIp, name: /./ },
  "caller.customerNumber": { type: isId, name: /customer|client|klant|account/i, sole: true },
  "template.records": { ...LIST, name: /record/i },
};

/** Keys about something else than the object that was asked for. */
const BYSTANDERS = [
  /(^|[._-])(host(_?(ip|address)\w*)?$|host\.|node|hypervisor|vnc|console|backup|last_?login)/i,
  /(^|[._-])(gateway|gw|router|(net)?mask|subnet|broadcast|resolver|name_?server|dns_?(server|\d))/i,
  /(^|[._-])(billing|payment|invoice)[._-]|(^|\.)(errors|warnings|messages)$/i,
];

function candidatesFor(fact: ReadingName, source: unknown, taken: Set<string>): Found[] {
  const likeness = LIKENESS[fact] ?? (isList(fact) ? LIST : undefined);
  if (!likeness) return [];
  const many = ["server.addresses", "order.errors"].includes(fact);
  const fitting = new Map<string, Found>();
  for (const found of everythingIn(source)) {
    const { path, value } = found;
    if (taken.has(path) || BYSTANDERS.some((each) => each.test(path)) || (!many && /\[\]|\*/.test(path))) continue;
    if (likeness.type(value) && !fitting.has(path)) fitting.set(path, found);
  }
  const named = [...fitting.values()].filter(({ path }) => likeness.name.test(path));
  return named.length > 0 || !likeness.sole ? named : [...fitting.values()];
}

/** `taken` holds the paths of this answer that other facts come from. */
export function propose(fact: ReadingName, source: unknown, taken: Set<string>): Proposal {
  const found = candidatesFor(fact, source, taken);
  const candidates = found.map(({ path }) => path);
  const families = new Set(found.map(({ value }) => String(value).includes(":")));
  const fits = fact === "server.addresses" ? families.size : 1;
  if (found.length === 0 || found.length > fits) return { candidates };
  const word = found[0]?.value;
  if (fact !== "server.power" || typeof word === "boolean") return { entry: { paths: candidates }, candidates };
  // No name or type tells which word means what, so this is the one value that a report shows.
  return {
    entry: { paths: candidates, words: { running: [String(word)], stopped: ["*"] } },
    candidates,
    caution: "This is right only if the account's first server is running now, and the word changes when it stops.",
  };
}
