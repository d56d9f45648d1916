const { resolveSettings } = require("../../../provider/api/settings");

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
    sshKeysPath: "/vps/ssh-keys",
  });
});

test("a response map may be quoted, or parsed already, and has a largest size", () => {
  for (const responseMap of [`\uFEFF'{"image.id": "ref"}'\r\n`, { "image.id": ["ref"] }])
    expect(resolveSettings({ apiKey: "key", responseMap }, {}).responseMap).toEqual({ "image.id": { paths: ["ref"] } });
  expect(() => resolveSettings({ apiKey: "key", responseMap: "x".repeat(20_001) }, {})).toThrow(/limit of 20000/);
});

test("adoptMatching comes from the environment too", () => {
  expect(resolveSettings({ apiKey: "key" }, { MIJNHOST_ADOPT_MATCHING: "True" }).adoptMatching).toBe(true);
});

test.each([
  [{ apiKey: "" }, /apiKey \(or MIJNHOST_API_KEY\) is not set/],
  [{ apiKey: "hidden\nkey" }, /line break/],
  [{ baseUrl: "http://api.example.com" }, /unencrypted/],
  [{ baseUrl: "http://127.0.0.1.example.com" }, /unencrypted/],
  [{ baseUrl: "https://user:hidden@example.com" }, /no credentials/],
  [{ proxyUrl: "user:hidden@proxy" }, /must be a URL/],
  [{ proxyUrl: "SOCKS5://user:hidden@proxy:1080" }, /names a socks5 proxy/],
  [{ requestsPerMinute: "0" }, /number from 1 to 60000/],
  [{ adoptMatching: "maybe" }, /adoptMatching.*true or false/],
  [{ responseMap: '{"server.power":"glow",}' }, /not a JSON object: it goes wrong at character 24/],
  [{ responseMap: "server.power=glow" }, /responseMap .* is not a JSON object/],
  [{ responseMap: '{"image.slg":"tag"}' }, /unknown fact "image.slg". Choose from: image.id, image.slug, image.name./],
  [{ responseMap: '{"image.id":"a..b"}' }, /"image.id" a path that cannot be read/],
  [{ responseMap: '{"image.id":{"path":"a"}}' }, /unknown key "path"/],
  [{ responseMap: '{"image.id":{"words":{}}}' }, /takes none/],
  [{ responseMap: '{"server.power":{"words":{"on":["7"]}}}' }, /any of: running, stopped/],
  [{ responseMap: '{"server.power":{"words":{"running":7,"stopped":"7"}}}' }, /two meanings for the word "7"/],
  [{ pollInterval: "soon" }, /number of seconds/],
  [{ readOnly: "maybe" }, /true or false/],
])("%j is refused, without showing a secret", (given, message) => {
  const resolve = () => resolveSettings({ apiKey: "key", ...given }, {});
  expect(resolve).toThrow(message);
  expect(resolve).not.toThrow(/hidden/);
});
