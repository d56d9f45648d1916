// Gets Pebble, the test authority of Let's Encrypt: from PATH, the cache, or a Go build.
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { GO_ENV, GO_FLAGS } = require("./go");
const { TOOLS } = require("./pulumi-cli");

const VERSION = "2.10.3";
const CACHE = path.join(TOOLS, `pebble-${VERSION}`);

const findPebble = () =>
  [CACHE, ...process.env.PATH.split(path.delimiter)].map((folder) => path.join(folder, "pebble")).find(fs.existsSync);

function ensurePebble() {
  if (findPebble()) return findPebble();
  if (spawnSync("go", ["version"]).status !== 0)
    throw new Error(
      "Building Pebble needs Go. Install Go, or put `pebble` from github.com/letsencrypt/pebble on PATH.",
    );
  console.log(`Building Pebble ${VERSION} with Go. This takes under a minute, once.`);
  const command = ["install", ...GO_FLAGS, `github.com/letsencrypt/pebble/v2/cmd/pebble@v${VERSION}`];
  execFileSync("go", command, { stdio: "inherit", env: { ...process.env, ...GO_ENV, GOBIN: CACHE } });
  return findPebble();
}

module.exports = { ensurePebble };
