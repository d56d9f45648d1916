import { Command } from "commander";
import { MijnHostError } from "../provider/shared/errors";
import { VERSION } from "../provider/shared/version";
import { choice, DEFAULT_DNS_PORT, DEFAULT_PORT, shellPath } from "./options";
import { projectName, scaffold, TARBALL } from "./scaffold";
import { Files, writeFiles } from "./scaffold/files";
import { readOwnFile } from "./scaffold/own-package";
import { print } from "./terminal";

const SANDBOX = `http://127.0.0.1:${DEFAULT_PORT}`;
const SANDBOX_AUTHORITY = `
  pulumi config set mijnhost:acmeDirectory ${SANDBOX}/acme/directory
  pulumi config set mijnhost:dnsServer 127.0.0.1:${DEFAULT_DNS_PORT}`;

const PUBLIC_KEY = "pulumi config set sshPublicKey < ~/.ssh/id_ed25519.pub";

const PLUGIN_SETUP = `pulumi plugin install resource mijnhost ${VERSION} --file ARCHIVE

ARCHIVE is the release's pulumi-resource-mijnhost archive for your system. If you use the npm package instead, put its
bin folder on your PATH.`;

/** The package is on no index, where its name could be a stranger's. So it is installed from a file. */
const WHEEL = `pulumi_mijnhost-${VERSION}-py3-none-any.whl`;

const LANGUAGES = {
  typescript: { program: "index.ts", mijnhost: "npx mijnhost", setUp: "npm install" },
  yaml: { program: "Pulumi.yaml", mijnhost: "mijnhost", setUp: PLUGIN_SETUP },
  python: {
    program: "__main__.py",
    mijnhost: "mijnhost",
    setUp: `cp RELEASE/${WHEEL} .   # and commit it; RELEASE is the --out folder of "npm run release"
  python3 -m venv venv
  venv/bin/pip install -r requirements.txt
  ${PLUGIN_SETUP}`,
  },
};

const nextSteps = (
  folder: string,
  { program, mijnhost, setUp }: (typeof LANGUAGES)["typescript"],
  free: boolean | undefined,
) => `Install its dependencies. Without a Pulumi account, also run \`pulumi login --local\`.

  cd ${shellPath(folder)}
  ${setUp}

To try it for free, start \`${mijnhost} sandbox\` there in a second terminal, and run:

  pulumi stack init sandbox
  pulumi config set mijnhost:baseUrl ${SANDBOX}/api/v2${free ? SANDBOX_AUTHORITY : ""}
  pulumi config set --secret mijnhost:apiKey sandbox-key
  pulumi config set domain example.com
  ${free ? PUBLIC_KEY : "pulumi config set sshKeyId 1"}
  pulumi config set protect false
  pulumi up

On your own account it orders a server${free ? "" : " and a certificate"}, and its preview shows the prices first.
Put your ${free ? "price limit" : "contact details and price limits"} in ${program}, and run these with your own values:

  export MIJNHOST_API_KEY=...
  ${mijnhost} doctor
  ${mijnhost} catalogue
  pulumi stack init production
  pulumi config set domain ...               # a domain that the account holds
  ${free ? `${PUBLIC_KEY}   # yours, as password logins are turned off` : "pulumi config set sshKeyId ...             # from the control panel"}
  pulumi config set product ...              # these ${free ? "two" : "three"} from the catalogue
  pulumi config set image ...${free ? "" : "\n  pulumi config set certificateProduct ..."}
  pulumi up`;

interface Options {
  language?: string;
  plugin?: boolean;
  freeCertificate?: boolean;
}

const DESCRIPTION = "A server, its DNS records and its certificate at mijn.host";

function filesFor(language: keyof typeof LANGUAGES, folder: string, { plugin, freeCertificate }: Options): Files {
  const name = `name: "${projectName(folder)}"`;
  if (language === "yaml")
    return { "Pulumi.yaml": readOwnFile("examples/yaml-site/Pulumi.yaml").replace(/^name: .*/, name) };
  if (language === "python")
    return {
      "Pulumi.yaml": `${name}\nruntime:\n  name: python\n  options:\n    virtualenv: venv\ndescription: ${DESCRIPTION}\n`,
      "__main__.py": readOwnFile("examples/python-site/__main__.py"),
      "requirements.txt": `./${WHEEL}\n`,
      ".gitignore": `venv/\n__pycache__/\n!/${WHEEL}\n`,
    };
  const program = readOwnFile(`examples/${freeCertificate ? "free-site" : "site"}/index.ts`);
  return {
    "index.ts": plugin ? program.replace('from "pulumi-mijnhost"', 'from "pulumi-mijnhost/plugin"') : program,
    ...scaffold(folder, { description: DESCRIPTION, plugin }),
  };
}

function init(folder: string, options: Options): void {
  if (folder.trim() === "") throw new MijnHostError("The folder's name is empty. Give a name such as my-site.");
  const language = choice("language", options.language ?? "typescript", ["typescript", "python", "yaml"]);
  writeFiles(folder, filesFor(language, folder, options));
  const isTypeScript = language === "typescript";
  const steps = nextSteps(folder, LANGUAGES[language], options.freeCertificate || !isTypeScript);
  print(`Wrote a Pulumi project to ${folder}.${isTypeScript ? ` Commit ${TARBALL} with it.` : ""}\n\n${steps}`);
}

export function define(command: Command): void {
  command
    .argument("<dir>", "The folder to write to. No file is overwritten.")
    .option(
      "--language <language>",
      "typescript, which is the default. python and yaml use the plugin, and a free certificate.",
    )
    .option(
      "--free-certificate",
      "Get the certificate from Let's Encrypt instead of buying one, and serve it with nginx.",
    )
    .option("--plugin", "Use the plugin instead of dynamic providers.")
    .action(init);
}
