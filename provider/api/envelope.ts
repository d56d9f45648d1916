import { isObject, Json, pick, textsIn } from "../shared/json";
import { ApiError, errorKind } from "./errors";
import { holdLimits } from "./limits";

export interface RawResponse {
  status: number;
  body: Buffer;
  retryAfter?: string;
}

/** What stands beside `data` under these keys is read as a part of it. */
const BESIDE_DATA = ["details", "pagination", "paging", "meta"];

function parseObject(request: string, body: Buffer): Json | undefined {
  const text = body.toString("utf8").trim();
  if (!text.startsWith("{")) return undefined;
  holdLimits(request, text);
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function retryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

function foreignAnswer(request: string, { status, retryAfter }: RawResponse): ApiError {
  if (status === 429) return new ApiError("rate-limit", request, "Too many requests", status, retryAfterMs(retryAfter));
  if (status === 407) return new ApiError("unreachable", request, "The proxy wants credentials", status);
  const redirected = status >= 300 && status < 400;
  const description = redirected
    ? "Got a redirect, which is not followed as it would carry the key"
    : "The answer is not the API's JSON";
  return new ApiError("malformed", request, description, status, retryAfterMs(retryAfter));
}

/** Returns the payload of a successful answer, and throws for every other answer. The error is not redacted yet. */
export function openEnvelope(request: string, response: RawResponse): unknown {
  const envelope = parseObject(request, response.body);
  const httpFailed = response.status >= 300;
  if (!envelope || (httpFailed && response.status < 400)) throw foreignAnswer(request, response);
  if (!httpFailed && !["status", "data", "details"].some((key) => key in envelope))
    throw foreignAnswer(request, response);

  const innerCode = Number(envelope.status) >= 400 ? Number(envelope.status) : undefined;
  const innerFailed = innerCode !== undefined || /^(error|fail|false)/i.test(String(envelope.status));
  if (httpFailed || innerFailed) {
    const status = httpFailed ? response.status : innerCode;
    const reason = pick(envelope, "status_description") ?? pick(envelope, "message") ?? pick(envelope, "error");
    const told = textsIn(reason).join("; ") || "No reason given";
    throw new ApiError(errorKind(status, told), request, told, status, retryAfterMs(response.retryAfter));
  }
  const { data, details } = envelope;
  const beside = BESIDE_DATA.filter((key) => isObject(envelope[key])).map((key) => [key, envelope[key]] as const);
  if (beside.length === 0 || typeof data !== "object" || data === null) return data ?? details;
  return { ...Object.fromEntries(beside), ...(Array.isArray(data) ? { data } : data) };
}
