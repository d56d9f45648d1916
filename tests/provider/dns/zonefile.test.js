const fs = require("node:fs");
const { parseZonefile } = require("../../../dist/provider/dns/zonefile");

const SAMPLE = fs.readFileSync(require.resolve("../../../examples/zone/example.com.zone"), "utf8");
const rowsOf = (text) =>
  parseZonefile(text, "example.com").sets.flatMap(({ name, ttl, type, values }) =>
    values.map((value) => `${name} ${ttl} ${type} ${value}`),
  );

test.each([
  ["as it is", SAMPLE],
  ["with a BOM and CRLF", `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`],
  ["with CR and tabs", SAMPLE.replaceAll("\n", "\r").replace(/ {2,}/g, "\t")],
  ["indented in a template literal", `\n${SAMPLE.replace(/^/gm, "    ")}`],
])("an exported zone is read %s", (_, text) => {
  expect(rowsOf(text)).toEqual([
    "example.com 3600 A 192.0.2.10",
    "example.com 3600 MX 10 mail.example.com.",
    "example.com 3600 MX 20 backup.example.net.",
    "example.com 3600 TXT v=spf1 mx -all",
    'example.com 3600 CAA 0 issue "letsencrypt.org"',
    "mail.example.com 300 A 192.0.2.25",
    "www.example.com 3600 CNAME example.com.",
    "key._domainkey.example.com 3600 TXT v=DKIM1; k=rsa; p=c2FtcGxlIGtleQ==",
  ]);
  expect(parseZonefile(text, "example.com").notices).toEqual([
    expect.stringContaining("SOA"),
    expect.stringContaining("apex NS"),
  ]);
});

test.each([
  ["$ORIGIN dev\nwww in 1H30m cname app", ["www.dev.example.com 5400 CNAME app.dev.example.com."]],
  ["a 60 A 192.0.2.1\nb A 192.0.2.2", ["a.example.com 60 A 192.0.2.1", "b.example.com 60 A 192.0.2.2"]],
  ['@ 60 TXT "caf\\195\\169 \\"x\\" ; (y)" ; note', ['example.com 60 TXT café "x" ; (y)']],
  ["123 60 A 192.0.2.1", ["123.example.com 60 A 192.0.2.1"]],
  ["\\042 60 A 192.0.2.1", ["*.example.com 60 A 192.0.2.1"]],
])("%j", (text, rows) => expect(rowsOf(text)).toEqual(rows));

test.each([
  ["$INCLUDE other.zone", /not supported/],
  ["www 60 IN A", /has no value/],
  ["www 60 IN AA 192.0.2.1", /not a record type/],
  ["www 60 CH A 192.0.2.1", /not a record type/],
  ["www 6x IN A 192.0.2.1", /not a TTL/],
  ["www IN A 192.0.2.1 192.0.2.2", /not a valid A value/],
  ['www IN TXT "open', /left open/],
  ["www IN TXT v=DMARC1;p=none", /cut this TXT value short/],
  ['www IN TXT ( "a"', /never closed/],
  ["www.example.org. IN A 192.0.2.1", /lies outside/],
  ["w\0w\0w IN A 192.0.2.1", /not UTF-8/],
])("%j is an error with its line number", (line, message) => {
  expect(() => rowsOf(`@ A 192.0.2.1\n\n${line}\n`)).toThrow(new RegExp(`^zonefile line 3: .*${message.source}`));
});
