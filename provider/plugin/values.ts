// Between the engine's protobuf values, in which secrets are wrapped, and our plain ones.
import { JavaScriptValue, Struct } from "google-protobuf/google/protobuf/struct_pb";
import { SECRET_SIGNATURE, SIGNATURE_KEY, UNKNOWN } from "../framework/format/wire";
import { Props, withoutUndefined } from "../framework/resource/field";
import { isObject } from "../shared/json";

/** The engine has an unknown for each type: boolean, number, array, object, asset and archive. */
const TYPED_UNKNOWNS = new Set([
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
]);

export interface Decoded {
  values: Props;
  /** The keys that hold a secret, at any depth. */
  secrets: string[];
}

export function decode(struct: Struct | undefined): Decoded {
  const secrets: string[] = [];
  const plain = (key: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => plain(key, item));
    if (!isObject(value)) return typeof value === "string" && TYPED_UNKNOWNS.has(value) ? UNKNOWN : value;
    if (value[SIGNATURE_KEY] !== SECRET_SIGNATURE)
      return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, plain(key, item)]));
    secrets.push(key);
    return plain(key, value.value);
  };
  return {
    values: Object.fromEntries(
      Object.entries(struct?.toJavaScript() ?? {}).map(([key, value]) => [key, plain(key, value)]),
    ),
    secrets,
  };
}

export const encode = (values: Props): Struct =>
  Struct.fromJavaScript(withoutUndefined(values) as Record<string, JavaScriptValue>);
