const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { Command } = require("commander");
const { define } = require("../../cli/zone");
const { parseZonefile } = require("../../provider/dns/zonefile/parse");
const { mijnhost, sourceCommand, tempFolder } = require("../support/cli");
const { created } = require("../support/direct");
const { sandboxWith } = require("../support/sandbox");

async function zone(...args) {
  const lines = [];
  const spies = [process.stdout, process.stderr].map((stream) =>
    jest.spyOn(stream, "write").mockImplementation((text) => lines.push(text)),
  );
  const program = new Command().exitOverride();
  define(program.command("zone"));
  try {
    await program.parseAsync(["zone", ...args], { from: "user" });
    return { code: process.exitCode, output: lines.join("").trimEnd() };
  } finally {
    process.exitCode = undefined;
    spies.forEach((spy) => spy.mockRestore());
  }
}

/** Runs the command as "$@" in a line of shell. */
const inShell = (line, args, env) =>
  new Promise((resolve) => {
    const words = ["-c", line, "bash", process.execPath, ...sourceCommand(), ...args];
    const options = { env: { ...process.env, ...env } };
    execFile("bash", words, options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }));
  });

describe("zone check", () => {
  async function check(contents, ...options) {
    const file = path.join(tempFolder(), "my.zone");
    fs.writeFileSync(file, contents);
    const { code, output } = await zone("check", file, "--domain", " Example.COM. ", ...options);
    return { code, lines: output.replaceAll(`${file}:`, "").split("\n") };
  }

  test("lists every fault with its line, and none twice", async () => {
    const text = [
      "@ NS ns1.mijn.host.",
      "@ TXT other",
      '@ TXT "v=spf1 inculde:example.net +all"',
      "mail A 192.0.2.256",
      "@ MX 10 mail",
      "v6 AAA 2001:db8::1",
      'open TXT "x',
      "www CNAME gone",
      "www A 192.0.2.1",
    ];
    expect(await check(text.join("\n"))).toEqual({
      code: 1,
      lines: [
        /^1: notice: .*apex NS/,
        /^3: error: .*inculde.*\[spf-syntax\]$/,
        /^3: warning: .*\[spf-all\]$/,
        /^4: error: .*not a valid A value/,
        /^6: error: "AAA" is not a record type/,
        /^7: error: .*left open/,
        /^8: error: .*\[missing-target\]$/,
        /^9: error: .*must stand alone/,
        /^example.com: 4 records, 6 errors, 1 warning.$/,
      ].map((pattern) => expect.stringMatching(pattern)),
    });
  });

  test("warnings and ignored checks do not fail it, and an empty file does", async () => {
    const text = '@ TXT "v=spf1 +all"\nwww CNAME gone\na CNAME a';
    expect((await check(text, "--ignore", "missing-target,null-mx", "--ignore", "cname-loop")).code).toBe(0);
    expect((await check("; nothing")).code).toBe(1);
  });

  const TEXT = "\ufeffbücher A 192.0.2.1\r\n_dmarc TXT “v=DMARC1; p=none”\r\nwww CNAME xn--bcher-kva\r\n";
  test.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["UTF-16LE", Buffer.from(TEXT, "utf16le")],
    ["UTF-16BE", Buffer.from(TEXT, "utf16le").swap16()],
  ])("reads %s", async (_, bytes) =>
    expect(await check(bytes)).toEqual({ code: 0, lines: ["example.com: 3 records, 0 errors, 0 warnings."] }),
  );

  test("an endless pipe is refused at the limit", async () =>
    expect(await inShell('yes | "$@"', ["zone", "check", "/dev/stdin", "--domain", "example.com"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("longer than the limit"),
    }));

  test("control characters in a file are escaped", async () => {
    const { lines } = await check('a\u001b[2J A 192.0.2.1\nb \u009bA x\n@ TXT "v=spf1 \u0007x -all"');
    expect(lines).toHaveLength(4);
    expect(lines.join("")).not.toMatch(/\p{Cc}/u);
  });

  test("names the cause when it cannot read or start", async () => {
    expect((await check(Buffer.from("bücher A 192.0.2.1", "latin1"))).lines[0]).toMatch(/Save the file as UTF-8/);
    expect((await check("x\n".repeat(20_000))).lines.at(-2)).toMatch(/too many errors/);
    await expect(check(Buffer.from("a A 192.0.2.1", "utf16le"))).rejects.toThrow(/not plain text/);
    await expect(check("", "--ignore", "spf")).rejects.toThrow(/not the name of a check/);
    await expect(zone("check", tempFolder(), "--domain", "example.com")).rejects.toThrow(/cannot be read/);
  });
});

describe("zone export", () => {
  async function account() {
    const sandbox = await sandboxWith();
    Object.assign(process.env, sandbox.env, { MIJNHOST_POLL_INTERVAL: "0.01" });
    sandbox.zone
      .add("www", "A", "192.0.2.1", 1)
      .add("k._domainkey", "TXT", 'v=DKIM1\\; n="${x}`"; p=')
      .add("bad", "MX", "no priority");
    sandbox.account.addDomain("example.org").zone.add("@", "A", "192.0.2.2");
    sandbox.account.addDomain("example.net", { nameservers: "elsewhere" });
    return { sandbox, out: path.join(tempFolder(), "new") };
  }
  const saved = (out, file) => fs.readFileSync(path.join(out, file), "utf8");

  test("saves every hosted zone, only reads, and overwrites nothing", async () => {
    const { sandbox, out } = await account();
    expect(await zone("export", "--out", out)).toEqual({
      code: 0,
      output: expect.stringContaining("example.net is left out"),
    });
    expect(fs.readdirSync(out)).toEqual(["example.com.zone", "example.org.zone"]);
    const zonefile = saved(out, "example.com.zone");
    expect(parseZonefile(zonefile, "example.com").kept).toEqual(sandbox.zone.find("bad", "MX"));
    await created(sandbox, "DnsZone", { domain: "example.com", zonefile });
    expect(sandbox.writes()).toEqual([]);

    fs.rmSync(path.join(out, "example.org.zone"));
    await expect(zone("export", "--out", out)).rejects.toThrow(/Nothing was written: .* has example.com.zone/);
    expect(fs.readdirSync(out)).toEqual(["example.com.zone"]);
  });

  test("--overwrite gives the same bytes for an unchanged zone, in whatever order its rows come", async () => {
    const { sandbox, out } = await account();
    sandbox.zone.add("www", "A", "192.0.2.7", 1).add("bad", "MX", "none either");
    await zone("export", "--out", out);
    const before = saved(out, "example.com.zone");
    sandbox.zone.records.reverse();
    fs.chmodSync(path.join(out, "example.com.zone"), 0o600);
    sandbox.account.zone("example.org").add("new", "A", "192.0.2.3");
    expect((await zone("export", "--out", out, "--overwrite")).code).toBe(0);
    expect(saved(out, "example.com.zone")).toBe(before);
    expect(saved(out, "example.org.zone")).toContain("192.0.2.3");
    expect(fs.statSync(path.join(out, "example.com.zone")).mode & 0o777).toBe(0o600);
  });

  test("a file that cannot be written whole leaves the old one, or none", async () => {
    const { sandbox, out } = await account();
    await zone("export", "example.com", "--out", out);
    const before = saved(out, "example.com.zone");
    for (const name of ["example.com", "example.org"]) sandbox.account.zone(name).add("big", "TXT", "x".repeat(3000));
    const args = ["zone", "export", "--out", out, "--overwrite"];
    expect(await inShell('ulimit -f 1; "$@"', args)).toMatchObject({ code: 1, stderr: expect.stringMatching(/EFBIG/) });
    expect([fs.readdirSync(out), saved(out, "example.com.zone")]).toEqual([["example.com.zone"], before]);
  });

  test("writes a program that changes nothing", async () => {
    const { sandbox, out } = await account();
    await zone("export", "Example.com.", "--out", out, "--format", "TS");
    expect(fs.readdirSync(out)).toEqual(["example.com.zone.ts"]);
    const DnsZone = jest.fn();
    vm.runInNewContext(saved(out, "example.com.zone.ts").replace(/^import .*/, ""), { mijnhost: { DnsZone } });
    expect(DnsZone.mock.calls[0][1].undeclaredRecords).toBe("refuse");
    await created(sandbox, "DnsZone", JSON.parse(JSON.stringify(DnsZone.mock.calls[0][1])));
    expect(sandbox.writes()).toEqual([]);
  });

  test("does not believe a falsely empty read, and one failure spares the other zones", async () => {
    const { sandbox, out } = await account();
    const body = { status: 200, data: { domain: "example.org", records: [] } };
    sandbox.inject({ path: "/domains/example.org/dns", times: 2, answer: { status: 200, body } });
    expect(await zone("export", "example.net,example.org", "--out", out)).toEqual({
      code: 1,
      output: expect.stringContaining("example.net was not saved"),
    });
    expect(saved(out, "example.org.zone")).toContain("192.0.2.2");
    expect(sandbox.sent("GET", /example.org\/dns/)).toHaveLength(4);
  });

  test.each([
    [["missing.example"], /has no domain missing.example/],
    [[""], /not a host or domain name/],
    [["--format", "json"], /Choose from: zone, ts/],
  ])("refuses %j before it writes", async (args, message) => {
    const { out } = await account();
    await expect(zone("export", ...args, "--out", out)).rejects.toThrow(message);
    expect(fs.existsSync(out)).toBe(false);
  });
});

describe("zone restore", () => {
  const rowsOf = ({ zone: { records } }) => records.map((row) => JSON.stringify(row)).sort();

  async function exported(options) {
    const sandbox = await sandboxWith(options);
    Object.assign(process.env, sandbox.env, { MIJNHOST_POLL_INTERVAL: "0.01" });
    sandbox.zone
      .add("@", "TXT", "a", 60)
      .add("@", "TXT", "b", 1800)
      .add("www", "A", "192.0.2.1", 1)
      .add("k._domainkey", "TXT", `v=DKIM1\\; p=${"A".repeat(400)}`)
      .add("bad", "MX", "no priority");
    const out = tempFolder();
    await zone("export", "--out", out);
    const file = path.join(out, "example.com.zone");
    return { sandbox, out, file, restore: (...args) => zone("restore", file, "--domain", "Example.com.", ...args) };
  }

  test("an export changes nothing, mixed TTLs and odd rows included", async () => {
    const { sandbox, out, file } = await exported();
    expect(await mijnhost(sandbox, ["zone", "restore", file, "--domain", "example.com", "--yes"])).toMatchObject({
      code: 0,
      stdout: "There is nothing to change in example.com.\n",
    });
    expect([sandbox.writes(), fs.readdirSync(out)]).toEqual([[], ["example.com.zone"]]);
  });

  test("shows the plan; with --yes it saves a copy, from which the restore can be undone", async () => {
    const { sandbox, out, restore } = await exported();
    sandbox.zone.add("_acme-challenge", "TXT", "under way");
    const good = rowsOf(sandbox);
    sandbox.zone.remove("k._domainkey", "TXT").remove("www", "A").add("www", "CNAME", "example.org.", 60);
    const damaged = rowsOf(sandbox);
    expect((await restore()).output).toMatch(/example.com: - www CNAME example.org.[^]*Add --yes/);
    expect([sandbox.writes(), fs.readdirSync(out)]).toEqual([[], ["example.com.zone"]]);

    const [, copy] = /zone restore (\S+)/.exec((await restore("--yes")).output);
    expect(rowsOf(sandbox)).toEqual(good);
    await zone("restore", copy, "--domain", "example.com", "--yes");
    expect(rowsOf(sandbox)).toEqual(damaged);
  });

  const goBack = (output) => zone("restore", /zone restore (\S+)/.exec(output)[1], "--domain", "example.com", "--yes");
  const addTwoSpf = ({ zone }) => zone.add("two", "TXT", "v=spf1 a -all").add("two", "TXT", "v=spf1 mx -all");

  test("a set that no program can declare comes back, and so does one that a restore removed", async () => {
    const { sandbox, out, restore } = await exported();
    addTwoSpf(sandbox);
    const withSet = rowsOf(sandbox);
    const { output } = await restore("--yes");
    expect(sandbox.zone.values("two", "TXT")).toEqual([]);
    await goBack(output);
    expect(rowsOf(sandbox)).toEqual(withSet);

    await zone("export", "--out", out, "--overwrite");
    sandbox.zone.remove("two", "TXT");
    await restore("--yes");
    expect(rowsOf(sandbox)).toEqual(withSet);
  });

  test("rows that the API no longer takes are named, and the others come back", async () => {
    const { sandbox, restore } = await exported();
    sandbox.zone.remove("bad", "MX").remove("www", "A");
    sandbox.inject({ method: "PATCH", skip: 1, times: Infinity, answer: { status: 400 } });
    await expect(restore("--yes")).rejects.toThrow(/All else is restored[^]*bad.example.com.* MX no priority/);
    expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.1"]);
  });

  test("the way back to an empty zone works", async () => {
    const { sandbox, out, restore } = await exported();
    sandbox.zone.remove("bad", "MX");
    await zone("export", "--out", out, "--overwrite");
    sandbox.zone.records.length = 0;
    const { output } = await restore("--yes");
    expect(sandbox.zone.records).toHaveLength(4);
    await goBack(output);
    expect(sandbox.zone.records).toEqual([]);

    sandbox.account.addDomain("example.org").zone.add("www", "A", "192.0.2.1");
    const [, copy] = /zone restore (\S+)/.exec(output);
    await expect(zone("restore", copy, "--domain", "example.org", "--yes")).rejects.toThrow(/holds no records/);
  });

  test("a restore that can print nothing still finishes, and fails", async () => {
    const { sandbox, file } = await exported();
    sandbox.zone.remove("www", "A");
    const args = ["zone", "restore", file, "--domain", "example.com", "--yes"];
    expect((await inShell('set -o pipefail; "$@" 2>&1 | true', args)).code).toBe(1);
    expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.1"]);
  });

  test("control characters in the account are escaped", async () => {
    const { sandbox, restore } = await exported();
    sandbox.zone.add("x", "TXT", "a\u001b[2J\u009b\rb");
    const { output } = await restore();
    expect(output).toContain("- x TXT");
    expect(output.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });

  test("refuses before it writes", async () => {
    const { sandbox, file, restore } = await exported();
    sandbox.zone.remove("www", "A");
    await expect(restore("--yes", "--out", file)).rejects.toThrow(/copy of the zone cannot be saved/);
    await expect(zone("restore", file, "--domain", "example.org", "--yes")).rejects.toThrow(/outside example.org/);
    fs.writeFileSync(file, "; nothing\n");
    await expect(restore("--yes")).rejects.toThrow(/holds no records/);
    await expect(zone("restore", file, "--domain", "example.org")).rejects.toThrow(/has no domain example.org/);
    expect(sandbox.writes()).toEqual([]);
  });
});
