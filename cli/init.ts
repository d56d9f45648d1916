import { Command } from "commander";
import { MijnHostError } from "../provider/shared/errors";
import { VERSION } from "../provider/shared/version";
import { choice, DEFAULT_DNS_PORT, DEFAULT_PORT, shellPath } from "./options";
import { projectName, scaffold, TARBALL } from "./scaffold";
import { writeFiles } from "./scaffold/files";
import { readOwnFile } from "./scaffold/own-package";
import { print } from "./terminal";

const SANDBOX = `http://127.0.0.1:${DEFAULT_PORT}`;
const SANDBOX_AUTHORITY = `
  pulumi config set mijnhost:acmeDirectory ${SANDBOX}/acme/directory
  pulumi config set mijnhost:dnsServer 127.0.0.1:${DEFAULT_DNS_PORT}`;

const PUBLIC_KEY = "pulumi config set sshPublicKey < ~/.ssh/id_ed25519.pub";

const YAML_SETUP = `pulumi plugin install resource mijnhost ${VERSION} --file ARCHIVE

ARCHIVE is the release's pulumi-resource-mijnhost archive for your system. If you use the npm package instead, put its
bin folder on your PATH.`;

const nextSteps = (
  folder: string,
  { free, yaml }: { free?: boolean; yaml?: boolean },
  mijnhost = yaml ? "mijnhost" : "npx mijnhost",
) => `Install its dependencies. Without a Pulumi account, also run \`pulumi login --local\`.

  cd ${shellPath(folder)}
  ${yaml ? YAML_SETUP : "npm install"}

To try it for free, start \`${mijnhost} sandbox\` there in a second terminal, and run:

  pulumi stack init sandbox
  pulumi config set mijnhost:baseUrl ${SANDBOX}/api/v2${free ? SANDBOX_AUTHORITY : ""}
  pulumi config set --secret mijnhost:apiKey sandbox-key
  pulumi config set domain example.com
  ${free ? PUBLIC_KEY : "pulumi config set sshKeyId 1"}
  pulumi config set protect false
  pulumi up

On your own account it orders a server${free ? "" : " and a certificate"}, and its preview shows the prices first.
Put your ${free ? "price limit" : "contact details and price limits"} in ${yaml ? "Pulumi.yaml" : "index.ts"}, and run these with your own values:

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

function initYaml(folder: string): void {
  const program = readOwnFile("examples/yaml-site/Pulumi.yaml");
  writeFiles(folder, { "Pulumi.yaml": program.replace(/^name: .*/, `name: "${projectName(folder)}"`) });
  print(`Wrote a Pulumi project to ${folder}.\n\n${nextSteps(folder, { free: true, yaml: true })}`);
}

function init(folder: string, { language = "typescript", plugin, freeCertificate: free }: Options): void {
  if (folder.trim() === "") throw new MijnHostError("The folder's name is empty. Give a name such as my-site.");
  if (choice("language", language, ["typescript", "yaml"]) === "yaml") return initYaml(folder);
  const program = readOwnFile(`examples/${free ? "free-site" : "site"}/index.ts`);
  writeFiles(folder, {
    "index.ts": plugin ? program.replace('from "pulumi-mijnhost"', 'from "pulumi-mijnhost/plugin"') : program,
    ...scaffold(folder, { description: "A server, its DNS records and its certificate at mijn.host", plugin }),
  });
  print(`Wrote a Pulumi project to ${folder}. Commit ${TARBALL} with it.\n\n${nextSteps(folder, { free })}`);
}

export function define(command: Command): void {
  command
    .argument("<dir>", "The folder to write to. No file is overwritten.")
    .option("--language <language>", "typescript, which is the default, or yaml: the plugin, with a free certificate.")
    .option(
      "--free-certificate",
      "Get the certificate from Let's Encrypt instead of buying one, and serve it with nginx.",
    )
    .option("--plugin", "Use the plugin instead of dynamic providers.")
    .action(init);
}
