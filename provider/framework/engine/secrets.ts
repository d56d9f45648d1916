import { PRIVATE_OUTPUT, SECRET_SIGNATURE, SIGNATURE_KEY } from "../format/wire";
import { Declaration, Props, traitsAt } from "../resource/field";

export const wrapSecrets = (values: Props, keys: string[]): Props =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      keys.includes(key) ? { [SIGNATURE_KEY]: SECRET_SIGNATURE, value } : value,
    ]),
  );

/** Wraps the keys that are declared secret, those `given` as secrets, and the outputs that are made from these. */
export function withSecrets({ inputs, outputs }: Declaration, values: Props, given: string[] = []): Props {
  const declared = [inputs, outputs].flatMap((schema) =>
    Object.keys(schema.shape).filter((key) => {
      const { secret, secretIf, changesWith } = traitsAt(schema, key);
      return secret || secretIf?.(values) || changesWith?.some((input) => given.includes(input));
    }),
  );
  return wrapSecrets(values, [PRIVATE_OUTPUT, ...given, ...declared]);
}
