// Cuts this process off from the network and from the user's own Pulumi and mijn.host settings.
require("./loopback-only");

for (const name of Object.keys(process.env)) {
  if (/^(PULUMI|MIJNHOST)_/.test(name) && name !== "MIJNHOST_PULUMI_CLI") delete process.env[name];
}
