// For written histories of free certificates. The authority caches DNS here, and publishing takes as long as was measured.
const { createPrivateKey, X509Certificate } = require("node:crypto");
const { acmeAccountKey } = require("../support/inputs");
const { goal, play: playWith } = require("./written");

const DAY = 86_400_000;
const CHALLENGE = "_acme-challenge";

const play = (act, more) =>
  playWith((h) => ((h.stack.timeoutSeconds = 3600), act({ ...h, acme: h.sandbox.acme })), {
    publishMs: 54_000,
    acmeCachesDns: true,
    ...more,
  });
const history = (name, act, more) => test(name, () => play(act, more));
const free = (more, name = "site") =>
  goal("AcmeCertificate", name, {
    accountKeyPem: acmeAccountKey(),
    dnsNames: ["example.com", "*.example.com"],
    ...more,
  });
const account = (more) => goal("AcmeAccount", "acme", { acceptTerms: true, ...more });
const challenges = ({ account }) =>
  account.domains
    .flatMap(({ zone }) => zone.records)
    .filter(({ name, type }) => name.includes(CHALLENGE) && type === "TXT");
const sent = ({ sandbox }, method) => sandbox.requests.filter((request) => request.method === method);
const pemOf = ({ stack }, name = "site") => stack.entry(name).outputs.certificatePem;
const staging = ({ sandbox }) => sandbox.settings.acmeDirectory.replace("/acme/", "/acme-staging/");

function expectFits({ stack }, name = "site") {
  const { fullChainPem, privateKeyPem, matchingPrivateKeyPem } = stack.entry(name).outputs;
  expect(new X509Certificate(fullChainPem).checkPrivateKey(createPrivateKey(privateKeyPem))).toBe(true);
  expect(matchingPrivateKeyPem).toBe(privateKeyPem);
}

module.exports = { account, CHALLENGE, challenges, DAY, expectFits, free, history, pemOf, play, sent, staging };
