const { generateKeyPairSync } = require("node:crypto");
const fs = require("node:fs");
const { CHECK_NAMES, checkRecords } = require("../../../provider/dns/checks");
const { parseZonefile } = require("../../../provider/dns/zonefile/parse");

const DOMAIN = "example.com";
const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
const base64 = (key, type) => key.export({ format: "der", type }).toString("base64");
const KEY = base64(publicKey, "spki");
const findings = (text, options) => checkRecords(parseZonefile(text, DOMAIN).sets, DOMAIN, { whole: true, ...options });
const found = (text, options) => findings(text, options).map(({ check, severity }) => `${check} ${severity}`);
const includes = (count) => Array.from({ length: count }, (_, n) => `include:s${n}.example.net`).join(" ");

test("a correct zone gets no finding", () => {
  const zone = `
    @ A 192.0.2.1
    @ MX 10 mail
    @ MX 20 mx.wild
    @ MX 30 mx.sub
    @ MX 40 mx.example.net.
    mail AAAA 2001:db8::1
    *.wild A 192.0.2.2
    www CNAME @
    deep CNAME a.b.wild
    chain CNAME www
    sub NS ns.sub
    sub NS mail
    sub DS 1 13 2 ${"ab".repeat(32)}
    ns.sub A 192.0.2.3
    old DNAME example.net.
    moved CNAME x.old
    nomail MX 0 .
    _sip._tcp SRV 0 0 0 .
    _acme-challenge.www CNAME _acme-challenge
    @ TXT "v=spf1 A mx/24 a:x.example.net/24//64 ip4:192.0.2.0/24 ip6:2001:db8::/32 ip6:::ffff:192.0.2.1 ?ptr ~all"
    @ TXT "spf2.0/pra anything"
    macro TXT "v=spf1 exists:%{ir}.%{l1r+-}._spf.%{d} include:%{i}._ip.%{h}.example.net a:%{d2} exp=e.%{d} ra=x -all"
    ten TXT "v=spf1 ${includes(10)} -all exp=example.net"
    classless TXT "v=spf1 a:0/25.2.0.192.example.net -all"
    none TXT "v=spf1"
    _dmarc TXT "v=DMARC1;p=Reject; sp=none; np=reject; pct=100; fo=0:1:d; adkim=s; rua=mailto:a@example.com!10m, mailto:b@mail.example.com;"
    _dmarc TXT "verification=1"
    _dmarc.www CNAME _dmarc
    example.net._report._dmarc TXT "v=DMARC1"
    a._domainkey TXT "v=DKIM1; k=rsa; t=s; p=${KEY.slice(0, 50)} ${KEY.slice(50)}"
    b._domainkey TXT "p=${base64(publicKey, "pkcs1")}"
    c._domainkey TXT "v=DKIM1; k=ed25519; p=${Buffer.alloc(32, 1).toString("base64")}"
    *._domainkey TXT "v=DKIM1; p="
    d._domainkey CNAME a._domainkey
    e._domainkey CNAME key.example.net.
    _adsp._domainkey TXT "dkim=all"
    _domainkey TXT "o=~"
    @ CAA 0 issue "letsencrypt.org; validationmethods=dns-01"
    @ CAA 128 issuewild ";"
    @ CAA 0 iodef "mailto:a@example.com"
    _25._tcp.mail TLSA 3 1 1 ${"ab".repeat(32)}
    _25._tcp.mail TLSA 3 0 0 abcd
    _443._tcp.mail TLSA 3 1 1 ${Array(32).fill("AB").join(":")}
    mail SSHFP 4 1 ${"ab".repeat(20)}
    @ HTTPS 1 . alpn=h2
    x TYPE999 \\# 0`;
  expect(findings(zone)).toEqual([]);
});

const FAULTS = [
  ...["inculde:example.net", "include:", "include=example.net", "include:example.net,", "ip4:192.0.2.256"]
    .concat(["ip4:192.0.2.0/33", "ip6:192.0.2.1", "a:192.0.2.1", "mx/99", "192.0.2.1", "-all;", "exists:%{x}.a.net"])
    .concat(["redirect:example.net", "redirect=a.net redirect=b.net", "v=spf1"])
    .map((term) => [`@ TXT "v=spf1 ${term}"`, "spf-syntax error"]),
  ['@ TXT "v=spf1include:example.net -all"', "spf-syntax error"],
  [`@ TXT "v=spf1 mx ${includes(10)} -all"`, "spf-lookups error"],
  [`@ TXT "v=spf1 a include:b.example.com -all"\nb TXT "v=spf1 ${includes(9)}"`, "spf-lookups error"],
  ['@ TXT "v=spf1 include:example.com -all"', "spf-lookups error"],
  ['@ TXT "v=spf1 +all"', "spf-all warning"],
  ['@ TXT "v=spf1 mx all"', "spf-all warning"],
  ['@ TXT "v=spf1 -all mx"', "spf-after-all warning"],
  ['@ TXT "v=spf1 ~all redirect=example.net"', "spf-after-all warning"],
  [`@ TXT "v=spf1 ${includes(10)} -all mx"`, "spf-after-all warning"],
  ...["rua=a@example.net", "pct=101", "adkim=x", "oops"].map((tag) => [
    `_dmarc TXT "v=DMARC1; p=none; ${tag}"`,
    "dmarc-syntax warning",
  ]),
  ['_dmarc TXT "v=DMARC1; p=none; p=none"', "dmarc-syntax error"],
  ['_dmarc TXT "v=DMARC1; p=reject; pct=50"', "dmarc-pct warning"],
  ['@ TXT "v=DMARC1; p=reject"', "dmarc-name error"],
  ['dmarc TXT "v=DMARC1; p=reject"', "dmarc-name warning"],
  [
    `k._domainkey TXT "p=${base64(generateKeyPairSync("rsa", { modulusLength: 768 }).publicKey, "spki")}"`,
    "dkim-key error",
  ],
  ["@ MX 10 .", "null-mx error"],
  ['_dmarc TXT "v=DMARC1 p=none"', "dmarc-syntax error"],
  ['_dmarc TXT "p=none; v=DMARC1"', "dmarc-syntax error"],
  ['_dmarc TXT "v=DMARC1; p=none; rau=mailto:a@example.net"', "dmarc-syntax warning"],
  ['_dmarc TXT "v=DMARC1; p=rejected"', "dmarc-policy error"],
  ['_dmarc TXT "v=DMARC1; sp=none"', "dmarc-policy warning"],
  ['_dmarc TXT "v=DMARC1; p=none"\n TXT "v=DMARC1; p=reject"', "dmarc-duplicate error"],
  ['k._domainkey TXT "v=DKIM1; k=rsa"', "dkim-key error"],
  ['k._domainkey TXT "v=DKIM1; p=<key>"', "dkim-key error"],
  ['k._domainkey TXT "k=ed25519; p=AAAA"', "dkim-key error"],
  ['@ CAA 0 isue "ca.example"', "caa-tag warning"],
  ['@ CAA 128 isue "ca.example"', "caa-tag error"],
  ['@ CAA 0 issue "https://ca.example"', "caa-value error"],
  ['@ CAA 0 iodef "a@example.com"', "caa-value error"],
  ...["TLSA 3 1 2", "DS 1 13 2", "SSHFP 4 2"].map((start) => [`a ${start} ab12`, "digest-length error"]),
  ["www CNAME gone", "missing-target error"],
  ["@ MX 10 mail\nmail TXT x", "missing-target error"],
  ["www CNAME b\na.b A 192.0.2.1\n* A 192.0.2.1", "missing-target error"],
  ["www CNAME x.b\nb A 192.0.2.1\n* A 192.0.2.1", "missing-target error"],
  ["@ MX 10 mail\nmail CNAME example.net.", "target-is-cname warning"],
  ["sub NS ns\n* CNAME example.net.", "target-is-cname error"],
  ["a CNAME a", "cname-loop error"],
  ["* CNAME www", "cname-loop error"],
  ["sub NS ns.sub\n*.sub A 192.0.2.1", "missing-glue error"],
  ["@ MX 0 .\n@ MX 10 example.net.", "null-mx error"],
  ["www.example.com.example.com. A 192.0.2.1", "zone-name-twice warning"],
  ["@ MX 1 mail.example.com.example.com.\n* A 192.0.2.1", "zone-name-twice warning"],
];

test.each(FAULTS)("%j gives %s, unless that is ignored", (text, expected) => {
  expect(found(text)).toEqual([expected]);
  expect(found(text, { ignore: [expected.split(" ")[0].toUpperCase()] })).toEqual([]);
});

test("a DKIM key that is cut short, doubled or private is found", () => {
  for (const key of [KEY.slice(0, -8), KEY + KEY, base64(privateKey, "pkcs1")])
    expect(found(`k._domainkey TXT "v=DKIM1; p=${key}"`)).toEqual(["dkim-key error"]);
});

test("a finding names its set and value, and gives the fix", () => {
  const sets = [
    { name: "a.example.com", type: "AAA", values: ["2001:db8::1"] },
    { name: DOMAIN, type: "TXT", values: ["other", "v=spf1 +all"] },
  ];
  expect(checkRecords(sets, DOMAIN, { whole: false })).toEqual([
    expect.objectContaining({ check: "unknown-type", message: expect.stringMatching(/^a.example.com AAA .* AAAA/) }),
    {
      check: "spf-all",
      set: { name: DOMAIN, type: "TXT" },
      value: "v=spf1 +all",
      severity: "warning",
      message: 'example.com TXT has "+all", which lets anyone send mail in this name. Write -all or ~all.',
    },
  ]);
});

test("nothing is concluded from records that may exist elsewhere", () => {
  const text = "@ MX 10 mail\nsub NS ns.sub\nx.y CNAME gone.y";
  expect(found(text)).toHaveLength(3);
  expect(found(text, { whole: false })).toEqual([]);
  expect(found(text, { mayExist: ({ name }) => /^(mail|ns)\./.test(name) })).toEqual(["missing-target error"]);
  expect(found("* CNAME www", { whole: false })).toEqual([]);
  expect(found("* CNAME www", { mayExist: ({ name }) => name === "www.example.com" })).toEqual([]);
  expect(found("a CNAME a", { whole: false })).toEqual(["cname-loop error"]);
});

test("only the members of a loop are named, however long the chain to it", () => {
  const chain = Array.from({ length: 20_000 }, (_, n) => `c${n} CNAME c${n + 1}`).join("\n");
  const names = findings(`${chain}\nc20000 CNAME c19999`).map(({ set }) => set.name);
  expect(names).toEqual(["c19999.example.com", "c20000.example.com"]);
});

test("an unknown check is refused, and the manual lists every known one", () => {
  expect(() => found("", { ignore: ["spf"] })).toThrow(/not the name of a check. Choose from: spf-syntax/);
  const manual = fs.readFileSync(require.resolve("../../../docs/dns-checks.md"), "utf8");
  expect([...manual.matchAll(/^\| `([a-z-]+)`/gm)].map(([, name]) => name)).toEqual(CHECK_NAMES);
});
