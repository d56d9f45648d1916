import { ApiError, errorKind } from "./errors";
import { isObject, Json, leaves, pick } from "./tolerant";

export interface RawResponse {
  status: number;
  body: Buffer;
  retryAfter?: string;
}

function parseObject(body: Buffer): Json | undefined {
  try {
    const value: unknown = JSON.parse(body.toString("utf8").trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function retryAfterMs(header: string | undefined): number | undefined {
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

/** Returns the payload of a successful answer, and throws for every other answer. */
export function openEnvelope(request: string, response: RawResponse, secrets: string[]): unknown {
  const envelope = parseObject(response.body);
  const httpFailed = response.status >= 300;
  if (!envelope || (httpFailed && response.status < 400)) throw foreignAnswer(request, response);
  if (!httpFailed && !["status", "data", "details"].some((key) => key in envelope))
    throw foreignAnswer(request, response);

  const innerCode = Number(envelope.status) >= 400 ? Number(envelope.status) : undefined;
  const innerFailed = innerCode !== undefined || /^(error|fail|false)/i.test(String(envelope.status));
  if (httpFailed || innerFailed) {
    const status = httpFailed ? response.status : innerCode;
    const told =
      leaves(pick(envelope, "status_description", "message", "error"))
        .map(({ text }) => text)
        .join("; ") || "No reason given";
    const description = secrets.reduce((text, secret) => text.replaceAll(secret, "[secret]"), told).slice(0, 500);
    throw new ApiError(errorKind(status, told), request, description, status, retryAfterMs(response.retryAfter));
  }
  const { data, details } = envelope;
  return isObject(data) && isObject(details) ? { details, ...data } : (data ?? details);
}
