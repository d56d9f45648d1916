import { MijnHostError } from "./errors";
import { asNumber, findRows, pick, unwrap } from "./tolerant";
import { Query, Transport } from "./transport";

const PAGE_SIZE = 100;
const MOST_PAGES = 1000;

function lastPage(data: unknown): number {
  const paging = unwrap(data, ["pagination", "paging", "meta"]);
  const pages = asNumber(pick(paging, "total_pages", "last_page", "page_count", "pages"));
  const total = asNumber(pick(paging, "total"));
  const limit = asNumber(pick(paging, "limit", "per_page"));
  return pages ?? (total && limit ? Math.ceil(total / limit) : 1);
}

/** Reads a list to its last page and no further. `wrappers[0]` names it in errors. */
export async function listAll(
  transport: Transport,
  target: string,
  wrappers: string[],
  query: Query = {},
): Promise<unknown[]> {
  const rows: unknown[] = [];
  for (let page = 1, last = 1; page <= last; page++) {
    const data = await transport.get(target, { ...query, page, limit: PAGE_SIZE });
    rows.push(...findRows(data, wrappers[0] ?? "rows", wrappers));
    last = lastPage(data);
    if (last > MOST_PAGES)
      throw new MijnHostError(`GET ${target} has ${last} pages; the limit is ${MOST_PAGES}. Narrow it with a search.`);
  }
  return rows;
}
