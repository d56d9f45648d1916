/** Decoding PEM is slow, and each step of a certificate asks again. The result depends on the text alone. */
export function memoized<T>(decode: (pem: string) => T): (pem: string) => T {
  const decoded = new Map<string, T>();
  return (pem) => {
    if (!decoded.has(pem)) decoded.set(pem, decode(pem));
    return decoded.get(pem) as T;
  };
}
