// The trials of free certificates prove something only if they can fail. Each saboteur takes out one defence.
const { withSaboteur } = require("./saboteurs");

const RESOURCE = "provider/resources/acme-certificate";

/** What it does, the trial that must catch it, its file, the passage, and what takes its place. */
const SABOTEURS = [
  [
    "forgets each answer but the last",
    "a failed answer to the second name",
    `${RESOURCE}/order.ts`,
    "save({ owned: { order: { ...order, answered",
    "if (url === due.at(-1).url) $&",
  ],
  [
    "takes a conflict for a refusal",
    "an answer whose reply is lost",
    "provider/acme/account.ts",
    '.catch(ignoringRefusal("conflict"))',
    "",
  ],
  ["never answers again", "an answer that the authority drops", `${RESOURCE}/order.ts`, "isOverdue || ", ""],
  [
    "believes the first 404",
    "a replica that lags",
    "provider/acme/account.ts",
    'isAcmeRefusal(error, "notFound", "unknown")',
    "false",
  ],
  ["waits out no limit", "limits that soon pass", "provider/acme/transport.ts", "refusal && isBusy(refusal)", "false"],
  [
    "does not give way to another writer",
    "two accounts that write at the same moment",
    "provider/dns/writer/writer.ts",
    "job.givesWay && ",
    "false && ",
  ],
  [
    "waits for no other client",
    "two accounts that write at the same moment",
    `${RESOURCE}/rounds.ts`,
    "RIVAL_PATIENCE_MS = 300_000",
    "RIVAL_PATIENCE_MS = 0",
  ],
  [
    "takes a certificate for another key",
    "one account in two stacks",
    `${RESOURCE}/download.ts`,
    "publicKeyOf(usual.pem) !== parseCsr(csrPem).publicKey",
    "false",
  ],
  [
    "writes no stand-in",
    "a name that only a wildcard serves",
    `${RESOURCE}/stand-ins.ts`,
    "if (!hidden) return [];",
    "return [];",
  ],
  [
    "leaves its rows when it gives up",
    "an authority that goes down while the challenge stands",
    "provider/framework/engine/crud.ts",
    "if (isFailure(error))",
    "if (false)",
  ],
  ["saves any chain", "a chain that is damaged", `${RESOURCE}/download.ts`, "if (fault)", "if (false)"],
];

test.each(SABOTEURS)("a provider that %s is caught by %s", (_, trial, file, passage, replacement) =>
  withSaboteur(file, passage, replacement, async () => {
    const { play } = require("./acme-written");
    const { TRIALS } = require("./acme-trials");
    await expect(play(TRIALS[trial])).rejects.toHaveProperty("matcherResult");
  }),
);
