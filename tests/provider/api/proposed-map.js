const { MijnHostClient } = require("pulumi-mijnhost/client");
const { mijnhost } = require("../../support/cli");
const { sandboxWith } = require("../../support/sandbox");

/** The responseMap that doctor proposes for an account with a server, a certificate and an open order. */
async function proposedMap(dialect) {
  const sandbox = await sandboxWith({ dialect, orderMs: Infinity });
  sandbox.account.addServer("old.example.com");
  sandbox.account.addCertificate();
  await new MijnHostClient(sandbox.settings).certificates.order("61", 1);
  const { stdout } = await mijnhost(sandbox, ["doctor"]);
  return /export MIJNHOST_RESPONSE_MAP='(.*)'/.exec(stdout)[1];
}

module.exports = { proposedMap };
