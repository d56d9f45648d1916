const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { mijnhost, sourceCommand } = require("../support/cli");
const { CONTACT, csrFor } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

test("it serves the API, prints its settings and charges, approves validations, and stops on Ctrl-C", async () => {
  const child = spawn(process.execPath, [
    ...sourceCommand(),
    "sandbox",
    "--port",
    "0",
    "--domain",
    "Shop.example",
    "--order-seconds",
    "0",
    "--approve",
    "--certificate-days",
    "47",
    "--requests-per-minute",
    "20",
    "--retry-after",
  ]);
  const exited = once(child, "exit");
  try {
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const next = async (pattern) =>
      pattern.exec(
        await lines
          .next()
          .then(({ value, done }) => (done ? Promise.reject(new Error(`No line matches ${pattern}`)) : value)),
      )?.[1] ?? next(pattern);
    const [baseUrl, apiKey] = [await next(/BASE_URL=(.*)/), await next(/API_KEY=(.*)/)];
    const client = new MijnHostClient({ baseUrl, apiKey });
    expect(await client.domains.list()).toMatchObject([{ domain: "shop.example" }]);
    await client.certificates.order("61", 1);
    expect(await next(/charged (.*)/)).toBe("€12.50 for Domain SSL");

    const [id] = await client.certificates.ids();
    await client.contacts.create(CONTACT);
    const [{ profileId }] = await client.contacts.list();
    const csr = await csrFor(["shop.example"]);
    const request = { csr, profileId, validationMethod: "email", approverEmail: "admin@shop.example" };
    await client.certificates.request(id, request);
    const { certificateStatus, issueDate, expirationDate } = await client.certificates.get(id);
    expect([certificateStatus, (Date.parse(expirationDate) - Date.parse(issueDate)) / 86_400_000]).toEqual(["ACT", 47]);

    const headers = { "API-key": apiKey };
    const answers = await Promise.all(Array.from({ length: 20 }, () => fetch(`${baseUrl}/domains/`, { headers })));
    expect(answers.find(({ status }) => status === 429).headers.get("Retry-After")).toMatch(/^\d+$/);
  } finally {
    child.kill("SIGINT");
  }
  expect(await exited).toEqual([0, null]);
});

test("a port that is taken or no port is a clear error", async () => {
  const other = await sandboxWith();
  expect((await mijnhost(other, ["sandbox", "--port", new URL(other.url).port])).stderr).toMatch(
    /Choose another with --port/,
  );
  expect((await mijnhost(other, ["sandbox", "--port", "http"])).stderr).toMatch(/Give a number from 0 to 65535/);
});
