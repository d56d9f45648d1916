import { asNumber, isObject } from "../shared/json";
import { ApiError, ignoring } from "./errors";
import { LIMITS, tooLarge } from "./limits";
import { LIST_KEY, ListFact } from "./readings/table";
import { Query, Transport } from "./transport";

const PAGE_SIZE = 100;
const MOST_STARTS = 4;

interface Page {
  rows: unknown[];
  total?: number;
  pages?: number;
  more?: boolean;
}

/** A list, or a map by number. An empty object is an empty list only under the list's own key. */
export function asRows(value: unknown, answer?: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value as unknown[];
  if (!isObject(value)) return undefined;
  const pairs = Object.entries(value);
  if (pairs.length === 0 && value === answer) return undefined;
  if (!pairs.every(([key, row]) => /^\d+$/.test(key) && isObject(row))) return undefined;
  return pairs.map(([key, row]) => ({ [LIST_KEY]: key, ...(row as object) }));
}

async function readPage(transport: Transport, target: string, fact: ListFact, query: Query): Promise<Page> {
  const { reader } = transport;
  const answer = await transport.get(target, query);
  return {
    rows: reader.required(fact, answer, (value) => asRows(value, answer)),
    total: reader.certain("paging.total", answer, asNumber),
    pages: reader.certain("paging.pages", answer, asNumber),
    more: reader.flag("paging.more", answer),
  };
}

/** Undefined when the pages do not add up, as when a row left between two of them and another moved past us. */
async function readPages(request: string, read: (page: number) => Promise<Page>): Promise<unknown[] | undefined> {
  let rows: unknown[] = [];
  let last: Page | undefined;
  let promised = false;
  for (let number = 1; number <= LIMITS.pages; number++) {
    const page = await read(number).catch(ignoring("page-out-of-range"));
    // An API that does not page a list gives the same rows again.
    if (!page || (last && (page.rows.length === 0 || JSON.stringify(page.rows) === JSON.stringify(last.rows))))
      return promised ? undefined : rows;
    const { total = 0, pages = 0, more } = page;
    if (total < (last?.total ?? 0)) return undefined;
    rows = rows.concat(page.rows);
    if (Math.max(rows.length, total) > LIMITS.rows) throw tooLarge(request, "rows");
    if (pages > LIMITS.pages) break;
    promised = number < pages || rows.length < total || more === true;
    const unsaid = (page.total ?? page.pages ?? more) === undefined;
    if (!promised && !(unsaid && page.rows.length === PAGE_SIZE)) return rows;
    last = page;
  }
  throw tooLarge(request, "pages");
}

/** Reads a whole list, or throws: a row that is missed would count as deleted. */
export async function listAll(
  transport: Transport,
  target: string,
  fact: ListFact,
  query: Query = {},
): Promise<unknown[]> {
  const request = `GET ${target}`;
  const read = (page: number) => readPage(transport, target, fact, { ...query, page, limit: PAGE_SIZE });
  for (let start = 0; start < MOST_STARTS; start++) {
    const rows = await readPages(request, read);
    if (rows) return rows;
  }
  throw new ApiError("incomplete", request, "The pages of the list do not add up to what it says it holds");
}
