const { resolveSettings } = require("../../../dist/provider/api/settings");

test("stack config wins over the environment, except that either can make it read-only", () => {
  const env = {
    MIJNHOST_API_KEY: "from-env",
    MIJNHOST_POLL_INTERVAL: "0.5",
    MIJNHOST_READ_ONLY: "1",
    MIJNHOST_IGNORE_ORDERS: "7, 8",
  };
  expect(resolveSettings({ apiKey: "\uFEFF'from-config' ", readOnly: false }, env)).toEqual({
    apiKey: "from-config",
    baseUrl: "https://mijn.host/api/v2",
    pollInterval: 0.5,
    requestTimeout: 60,
    readOnly: true,
    ignoreOrders: ["7", "8"],
  });
});

test.each([
  [{ apiKey: "" }, /apiKey \(or MIJNHOST_API_KEY\) is not set/],
  [{ apiKey: "hidden\nkey" }, /line break/],
  [{ baseUrl: "http://api.example.com" }, /unencrypted/],
  [{ baseUrl: "http://127.0.0.1.example.com" }, /unencrypted/],
  [{ baseUrl: "https://user:hidden@example.com" }, /no credentials/],
  [{ proxyUrl: "user:hidden@proxy" }, /must be a URL/],
  [{ pollInterval: "soon" }, /number of seconds/],
  [{ readOnly: "maybe" }, /true or false/],
])("%j is refused, without showing a secret", (given, message) => {
  const resolve = () => resolveSettings({ apiKey: "key", ...given }, {});
  expect(resolve).toThrow(message);
  expect(resolve).not.toThrow(/hidden/);
});
