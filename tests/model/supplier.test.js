// Paid certificates, as their likely supplier handles them.
const { csrFor } = require("../support/inputs");
const { certificate, history } = require("./written");

const DAY = 86_400_000;
const BUYS = { renewByPurchase: true };
const rows = ({ zone }) => zone.records.filter(({ name }) => name.startsWith("_"));
const outputs = ({ stack }) => stack.entry("cert").outputs;

let twoNames;
beforeAll(async () => (twoNames = await csrFor(["example.com", "www.example.com"])));

history(
  "empty host_names do not hide the names of the certificate",
  async (h) => {
    const declared = certificate({ csrPem: twoNames });
    await h.up([declared]);
    const adopting = certificate({ csrPem: twoNames, adoptId: outputs(h).certificateId }, "renamed");
    await h.up([adopting]);
    expect([h.ledger.length, (await h.preview([adopting], { refresh: true })).steps]).toEqual([1, []]);
  },
  { listsHostNames: false },
);

history(
  "a replaced package that returns to REQ does not stop the next renewal",
  async (h) => {
    const program = [certificate({ ...BUYS, durationYears: 2 })];
    await h.up(program);
    for (let renewal = 0; renewal < 2; renewal++) {
      h.stack.pause(170 * DAY);
      await h.up(program);
    }
    expect([h.ledger.length, h.account.certificates[0].reissues]).toEqual([3, 1]);
  },
  { reissueBeforeDays: 15 },
);

for (const validationName of ["order", "csr"]) {
  history(
    `the supplier's own reissue is followed, with validation names by ${validationName}`,
    async (h) => {
      const program = [certificate({ ...BUYS, renewBeforeDays: 10 })];
      await h.up(program);
      h.stack.pause(185 * DAY);
      await h.up(program);
      expect([h.ledger.length, outputs(h).expirationDate, rows(h).length]).toEqual([
        1,
        h.account.certificates[0].endDate,
        1,
      ]);
    },
    { reissueBeforeDays: 15, validationName },
  );

  history(
    `an adopted certificate renews, with validation names by ${validationName}`,
    async (h) => {
      await h.up([certificate()]);
      const program = [certificate({ ...BUYS, adoptId: outputs(h).certificateId })];
      h.stack.stateDelete("cert");
      await h.up(program);
      h.stack.pause(170 * DAY);
      await h.up(program);
      expect(outputs(h).certificateId).toBe(String(h.account.certificates[1].id));
    },
    { validationName },
  );
}

history(
  "another certificate's record at the same name is refused before the charge",
  async (h) => {
    await h.up([certificate()]);
    const twin = certificate(
      { product: "Wildcard SSL", allowRepurchase: String(h.account.certificates[0].id) },
      "twin",
    );
    for (const program of [[certificate(), twin], [twin]])
      expect((await h.attempt(program)).error).toMatch(
        /Nothing was ordered: .* validates another certificate for this same CSR/,
      );
    expect(h.ledger).toHaveLength(1);
  },
  { validationName: "csr" },
);

history(
  "without an end date, renewBeforeDays alone buys nothing",
  async (h) => {
    const program = [certificate({ renewBeforeDays: 30 })];
    await h.up(program);
    h.stack.pause(175 * DAY);
    expect((await h.up(program)).said).toMatch(/may still be paid for, so nothing is bought/);
    await h.up([certificate(BUYS)]);
    expect(h.ledger).toHaveLength(2);
  },
  { givesEndDate: false },
);

history(
  "the approver is at the domain, whatever the contact's address",
  async (h) => {
    h.account.contacts[0].fields.email = "someone@agency.example";
    await h.up([certificate()]);
    expect(h.account.certificates[0].request.approver).toBe("admin@example.com");
  },
  { fixedApprovers: true },
);
