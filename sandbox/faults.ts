export interface SandboxRequest {
  method: string;
  /** Below the base URL, without the query. */
  path: string;
  body: unknown;
  /** The HTTP status, once it is answered. */
  status?: number;
  /** The size of its body and of the answer's. */
  bytes: number;
  at: number;
}

/** Something that goes wrong with requests that match. */
export interface Fault {
  method?: string;
  path?: string | RegExp;
  /** How many matching requests pass first. */
  skip?: number;
  /** How many it hits: one by default, or `Infinity`. */
  times?: number;
  /** What the caller gets: a broken connection, no answer, a web page, or this status. Omitted: the usual answer. */
  answer?:
    | "reset"
    | "hang"
    | "html"
    | { status: number; description?: string; body?: unknown; headers?: Record<string, string> };
  /** The request is carried out all the same. */
  afterEffect?: boolean;
  /** Runs before the answer goes out: the moment to edit state, or to kill the caller. */
  onHit?(request: SandboxRequest): unknown;
}

/** The fault that hits this request, if any. It uses up the faults' counts. */
export function takeFault(faults: Fault[], { method, path }: SandboxRequest): Fault | undefined {
  return faults.find((fault) => {
    const { skip = 0, times = 1 } = fault;
    const fits =
      (fault.method ?? method) === method &&
      (typeof fault.path === "object" ? fault.path.test(path) : (fault.path ?? path) === path);
    if (!fits || times === 0) return false;
    Object.assign(fault, skip > 0 ? { skip: skip - 1 } : { times: times - 1 });
    return skip === 0;
  });
}
