const { inputsThatKeep } = require("../../../provider/dns/zone/declarable");
const { parseRecordName } = require("../../../provider/dns/records/names");
const {
  apiValue,
  declaredMeaning,
  parseValue,
  templateValue,
  valueMeaning,
} = require("../../../provider/dns/records/values");
const { Zone } = require("../../../provider/dns/zone/zone");
const { parseZonefile } = require("../../../provider/dns/zonefile/parse");

const DOMAIN = "example.com";
const inZoneText = (type, text) => parseZonefile(`x 60 IN ${type} ${text}\n`, DOMAIN).rows[0].value;

const CLEANED = [
  ["TXT", "v=DKIM1\\; k=rsa\\; p=AAAA", "v=DKIM1; k=rsa; p=AAAA"],
  ["TXT", "v=DMARC1\\059\\032p=none", "v=DMARC1; p=none"],
  ["TXT", "one\\; two", "one; two"],
  ["TXT", '( "v=DKIM1; " "p=AAAA" ) ; key b', "v=DKIM1; p=AAAA"],
  ["TXT", '( "v=DKIM1; " ; first\r\n\t"p=AAAA" )  ; ----- DKIM key b for example.com', "v=DKIM1; p=AAAA"],
  ["TXT", '"hello" ; a comment', "hello"],
  ["TXT", '"v=DKIM1; p=AAAA" BBBB\\;', "v=DKIM1; p=AAAABBBB;"],
  ["TXT", `"v=DKIM1; p=AAAA" ${"B".repeat(255)} C/+=\\;`, `v=DKIM1; p=AAAA${"B".repeat(255)}C/+=;`],
  ["TXT", "“v=spf1 mx -all”", "v=spf1 mx -all"],
  ["TXT", "„v=DKIM1; “ „p=AAAA“", "v=DKIM1; p=AAAA"],
  ["TXT", '"v=DMARC1; p=none”', "v=DMARC1; p=none"],
  ["TXT", '"“v=spf1 mx -all”"', "v=spf1 mx -all"],
  ["TXT", "‘v=spf1 mx -all’", "v=spf1 mx -all"],
  ["TXT", "'v=spf1 mx -all'", "v=spf1 mx -all"],
  ["TXT", "«\u00a0v=spf1 mx -all\u00a0»", "v=spf1 mx -all"],
  ["TXT", '"v=spf1\u00a0mx –all"', "v=spf1 mx -all"],
  ["TXT", "\u200bv=spf1 include:a\u2011b.example\u00ad.net \u2212all", "v=spf1 include:a-b.example.net -all"],
  ["TXT", "token\u200b123", "token123"],
  ["A", "192.0.2.1 ; web", "192.0.2.1"],
  ["A", "\u200e192.0.2.1\u200b", "192.0.2.1"],
  ["MX", "( 10\u00a0mail.example.net. ) ; backup", "10 mail.example.net."],
  ["TLSA", "3 1 1 ( AB12\n CD34 )", "3 1 1 ab12cd34"],
  ["CAA", "0 issue “ca.example; a=1” ; ours", '0 issue "ca.example; a=1"'],
  ["CAA", "0 issue ca.example\\; a=1", '0 issue "ca.example; a=1"'],
  ["HTTPS", "1 . alpn=“h3,h2” ; fast", '1 . alpn="h3,h2"'],
  ["HTTPS", '1  svc alpn="h3,h2"', '1 svc.example.com. alpn="h3,h2"'],
  ["SVCB", "0 @", "0 example.com."],
  ["DNAME", "old", "old.example.com."],
  ["NAPTR", '10 0 "s" "SIP+D2T" "a b" _sip', '10 0 "s" "SIP+D2T" "a b" _sip.example.com.'],
];

test.each(CLEANED)("%s %j is cleaned, in values and in zone text alike", (type, text, clean) => {
  expect([parseValue(type, text, DOMAIN), inZoneText(type, text)]).toEqual([clean, clean]);
});

test.each([
  ['v=DKIM1; p=AAAA" "BBBB', "v=DKIM1; p=AAAABBBB"],
  ["v=DKIM1\\\\; p=AAAA", "v=DKIM1; p=AAAA"],
  ['\\"v=spf1 -all\\"', "v=spf1 -all"],
])("the TXT value %j is cleaned", (text, clean) => expect(parseValue("TXT", text, DOMAIN)).toBe(clean));

test.each([
  ["TXT", "C:\\temp\\;x"],
  ["TXT", "She said “yes” – twice…"],
  ["TXT", '"Yes"; no'],
  ["TXT", '"hi" she said'],
  ["TXT", "(a remark) ; and more"],
  ["TXT", "owner=O’Brien"],
  ["TXT", "👩\u200d💻 می\u200cخواهم"],
  ["TXT", 'v=DKIM1; n="a\\note"; p='],
  ["HINFO", '"PC – old" "Linux; 6"'],
  ["HTTPS", '1 . alpn="h3,h2"'],
  ["HTTPS", "\\# 3 000100"],
  ["RP", "john\\.doe.example.net. ."],
  ["URL", "https://example.net/a;b  (c)"],
])("%s %j is sent as it is", (type, text) => expect(apiValue(type, parseValue(type, text, DOMAIN))).toBe(text));

test.each([
  ["TXT", "google-site-verification=ab–cd", /U\+2013/],
  ["TXT", '"v=DKIM1; p=MIIB…"', /U\+2026/],
  ["TXT", '"v=spf1 mx" -all', /partly quoted/],
  ["TXT", '"v=DKIM1; p=AAAA" my new key', /partly quoted/],
  ["TXT", '"v=spf1 mx -all', /partly quoted|left open/],
  ["TXT", 'v=spf1 mx -all"', /without a partner|left open/],
  ["TXT", "“v=spf1 mx -all", /partly quoted|curly quotes/],
  ["TXT", 'k IN TXT "v=DKIM1; p="', /whole line|partly quoted/],
  ["CNAME", "my–host.example.net.", /U\+2013/],
  ["CAA", '0 issue "my–ca.example"', /U\+2013/],
])("%s %j is refused with its cause", (type, text, cause) => {
  expect(() => parseValue(type, text, DOMAIN)).toThrow(cause);
  expect(() => inZoneText(type, text)).toThrow(cause);
});

test.each([
  ["_sip+d2t._tcp", "_sip+d2t._tcp.example.com"],
  ["_sip._tls.@", "_sip._tls.example.com"],
  ["\\052.example.com.", "*.example.com"],
  ["\\052.dev", "*.dev.example.com"],
  ["w\u200bww", "www.example.com"],
])("the name %j is %s, in both places", (text, name) => {
  expect(parseRecordName(text, DOMAIN)).toBe(name);
  expect(parseZonefile(`${text} SRV 0 0 0 .`, DOMAIN).sets).toEqual([{ name, type: "SRV", values: ["0 0 0 ."] }]);
});

test.each(["my–host", "my\u2011host", "“www”"])("the name %j does not become punycode", (text) =>
  expect(() => parseRecordName(text, DOMAIN)).toThrow(/is not a name: it holds/),
);

test.each([
  ["TXT", "v=DKIM1\\; p=AAAA"],
  ["TXT", "“v=spf1 mx -all”"],
  ["TXT", "v=spf1\u00a0-all"],
  ["TXT", '( "a" "b" ) ; key b'],
  ["HTTPS", "1 . alpn=“h2”"],
  ["MX", "10 mail.example.net. ; backup"],
])("a live %s %j differs from the cleaned value, also after a refresh", (type, live) => {
  const meaning = valueMeaning(type, live, DOMAIN);
  expect(meaning).not.toBe(parseValue(type, live, DOMAIN));
  expect(declaredMeaning(type, meaning, DOMAIN)).toBe(meaning);
  expect(apiValue(type, meaning)).toBe(live);
});

test("an import declares a live value with its backslash, and ignores what it cannot declare", () => {
  const rows = [
    ["k", "TXT", "v=DKIM1\\; p="],
    ["*", "MX", "no priority"],
    ["x", "NSAP-PTR", "y"],
    ...Array.from({ length: 1001 }, (_, n) => ["many", "TXT", `v${n}`]),
  ].map(([name, type, value]) => ({ name, type, value, ttl: 60 }));
  expect(inputsThatKeep(new Zone(DOMAIN, rows))).toEqual({
    records: [{ name: "k", type: "TXT", values: ['"v=DKIM1\\\\; p="'], ttl: 60 }],
    ignoreRecords: [
      { name: "\\*", type: "MX" },
      { name: "many", type: "TXT" },
      { name: "x", type: "*" },
    ],
  });
});

test("a template's values are cleaned, and its targets stay relative", () => {
  expect(templateValue("MX", "10 mail ; ours")).toBe("10 mail");
  expect(templateValue("TXT", "“a; b”")).toBe("a; b");
  expect(templateValue("TXT", '"a\\\\;b"')).toBe("a\\;b");
});
