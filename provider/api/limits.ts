// What one answer or list may hold. Past these, reading it could take all memory or the whole stack.
import { ApiError } from "./errors";

export const LIMITS = { megabytes: 32, rows: 50_000, values: 500_000, depth: 32, pages: 1000 };

export function tooLarge(request: string, limit: keyof typeof LIMITS): ApiError {
  const unit = {
    megabytes: "MB",
    rows: "rows in a list",
    values: "values",
    depth: "levels of nesting",
    pages: "pages",
  };
  return new ApiError("too-large", request, `The answer is over the limit of ${LIMITS[limit]} ${unit[limit]}`);
}

/** Measures JSON text without parsing it. */
export function holdLimits(request: string, json: string): void {
  const outer: number[] = [];
  let rows = 1;
  let values = 1;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      for (at++; at < json.length && json[at] !== '"'; at++) if (json[at] === "\\") at++;
    } else if (character === "[" || character === "{") {
      if (outer.push(rows) > LIMITS.depth) throw tooLarge(request, "depth");
      rows = 1;
      values++;
    } else if (character === "]" || character === "}") {
      rows = outer.pop() ?? 1;
    } else if (character === ",") {
      if (++rows > LIMITS.rows) throw tooLarge(request, "rows");
      if (++values > LIMITS.values) throw tooLarge(request, "values");
    }
  }
}
