// The commands of docs/lost-state.md, on the project of `mijnhost init --free-certificate` with one of everything else.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");
const { ROOT } = require("../../scripts/lib/workspace");
const { CONTACT, PUBLIC_KEY, certificateInputs } = require("../support/inputs");
const { codeBlocks } = require("../support/manual");
const { javascript, openProject } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");
const { newKeyPair } = require("../support/ssh-server");

test.each(["pulumi-mijnhost", "pulumi-mijnhost/plugin"])(
  "an unchanged program takes all back, on %s",
  async (entry) => {
    const sandbox = await sandboxWith();
    const { csrPem } = await certificateInputs(sandbox, ["paid.example.com"]);
    const site = fs.readFileSync(path.join(ROOT, "examples/free-site/index.ts"), "utf8");
    const source = `${site.replace('"pulumi-mijnhost"', `"${entry}"`).replace("maxMonthlyPrice", "reinstallCount: 2, $&")}
    const { profileId } = new mijnhost.ContactProfile("office", ${JSON.stringify({ ...CONTACT, alias: "shop", passportNumber: "NX12345678" })});
    const contacts = { owner: profileId, billing: profileId };
    const shop = new mijnhost.Domain("shop", { domainName: "shop.example", orderType: "register", contacts });
    const records = [{ name: "@", type: "A", values: [server.ipv4Address] }];
    new mijnhost.DnsZone("shop", { domain: "shop.example", records }, { dependsOn: shop });
    new mijnhost.DnsTemplate("site", { alias: "site", records: [{ name: "@", type: "MX", values: ["0 ."] }] });
    new mijnhost.NameserverProfile("outside", { alias: "outside", nameservers: [{ hostname: "ns1.example.net" }] });
    new mijnhost.SshKey("laptop", { name: "laptop", publicKey: ${JSON.stringify(PUBLIC_KEY)} });
    const paid = { product: "Domain SSL", csrPem: ${JSON.stringify(csrPem)}, validationZone: domain };
    new mijnhost.Certificate("paid", { ...paid, contactProfileId: profileId });`;
    const project = openProject(sandbox);
    const { privateKey, publicKey } = newKeyPair();
    project.write({
      ...javascript(ts.transpile(source, { module: "commonjs", target: "es2022" })),
      ".ssh/id_ed25519": privateKey,
    });
    const shell = `CLI=$1; HOME=$PWD; pulumi() { if [ "$1" = up ]; then "$CLI" "$@" --yes --skip-preview; else "$CLI" "$@"; fi; }`;
    async function run(script) {
      const { code, text } = await project.exec("bash", ["-ec", `${shell}\n${script}`, "bash", project.workspace.cli]);
      if (code !== 0) throw new Error(text.slice(-2000));
      return text;
    }
    const [newStack, wayIn, takeBack] = codeBlocks("docs/lost-state.md", "sh");
    await run(newStack);
    await project.configure({ domain: "example.com", sshPublicKey: publicKey });
    await run("pulumi up");
    await project.pulumi("stack", "rm", "--force", "--yes", "--preserve-config");
    const [server] = sandbox.account.servers;
    server.cancelled = true;
    sandbox.requests.length = 0;

    await run(newStack + wayIn);
    expect((await project.attempt("preview")).text).toMatch(/Another stack may own it.*MIJNHOST_ADOPT_MATCHING=true/);
    const text = await run(takeBack);
    expect(text).toContain(`Adopts the server ${server.id}`);
    expect(text).not.toMatch(/\[loss\]|Orders |Registers example|Registers shop/);
    // The free certificate is a new one, and is proven anew.
    const writes = sandbox.writes().filter((write) => !/_acme-challenge|\/acme\//.test(JSON.stringify(write)));
    expect(writes.map(({ path }) => path)).toEqual([`/vps/${server.id}/cancel-delete`]);
    expect([sandbox.ledger.length, server.cancelled]).toEqual([3, false]);
    await project.pulumi("preview", "--refresh", "--expect-no-changes");
  },
);
