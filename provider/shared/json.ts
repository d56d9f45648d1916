// Values of JSON, in whichever type and spelling they come.
export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const foldKey = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The value of a documented key, whatever its case and separators. */
export function pick(source: unknown, name: string): unknown {
  if (!isObject(source)) return undefined;
  const key = name in source ? name : Object.keys(source).find((each) => foldKey(each) === foldKey(name));
  return key === undefined ? undefined : (source[key] ?? undefined);
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export const pickText = (source: unknown, name: string): string | undefined => asText(pick(source, name));

export function asNumber(value: unknown): number | undefined {
  const number = Number(
    asText(value)
      ?.replace(/^€\s*/, "")
      .replace(/,(\d{1,2})$/, ".$1"),
  );
  return Number.isFinite(number) ? number : undefined;
}

export function asFlag(value: unknown): boolean | undefined {
  if (/^(true|1|yes|ja)$/i.test(String(value))) return true;
  return /^(false|0|no|nee)$/i.test(String(value)) ? false : undefined;
}

/** Every text and number under `value`. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(textsIn);
  return [asText(value) ?? []].flat();
}
