import { Command } from "commander";
import { parseHostName } from "../provider/dns/records/names";
import { parseZonefile } from "../provider/dns/zonefile/parse";
import { MijnHostError } from "../provider/shared/errors";
import { Sandbox, SandboxRequest, startSandbox } from "../sandbox";
import { DEFAULT_BEHAVIOUR, DIALECT_NAMES } from "../sandbox/behaviour";
import { choice, DEFAULT_DNS_PORT, DEFAULT_PORT, domainNames, numberUpTo } from "./options";
import { print } from "./terminal";
import { readZoneFile } from "./zone/file";

interface Options {
  port: string;
  dnsPort?: string;
  publishSeconds: string;
  domain?: string[];
  outside?: string[];
  signed?: boolean;
  transferSeconds: string;
  registryTtl: string;
  dialect: string;
  orderSeconds: string;
  certificateDays: string;
  certificateAgeDays: string;
  approve?: boolean;
  requestsPerMinute?: string;
  retryAfter?: boolean;
}

/** Reads `example.org=old.zone`. */
async function readOutsideDomain(text: string) {
  const [, name, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !file) throw new MijnHostError(`--outside is "${text}". Write it like example.org=example.org.zone.`);
  const domain = parseHostName(name);
  return { domain, rows: parseZonefile(await readZoneFile(file), domain).rows };
}

function addOutsideDomain(
  sandbox: Sandbox,
  { domain, rows }: Awaited<ReturnType<typeof readOutsideDomain>>,
  signed?: boolean,
) {
  const { zone, nameservers, dnssec } = sandbox.addOutsideDomain(domain, { signed });
  for (const { name, type, value, ttl } of rows) zone.add(`${name}.`, type, value, ttl);
  const key = dnssec ? `, with the key "${dnssec.flags} 3 ${dnssec.alg} ${dnssec.pubKey}"` : "";
  print(`${domain} is at another registrar, on ${nameservers.join(" and ")}${key}.`);
}

async function runSandbox(values: Options, { args: positionals }: Command): Promise<void> {
  const port = Math.floor(numberUpTo("port", values.port, 65_535));
  const givenDnsPort = values.dnsPort ?? String(port === DEFAULT_PORT ? DEFAULT_DNS_PORT : 0);
  const dnsPort = Math.floor(numberUpTo("dns-port", givenDnsPort, 65_535));
  const outside = await Promise.all((values.outside ?? []).map(readOutsideDomain));
  const domains = domainNames(values.domain, positionals) ?? ["example.com"];
  if (values.signed && outside.length === 0)
    throw new MijnHostError("--signed needs a domain. Give one with --outside.");
  let charges = 0;
  const onAnswer = ({ method, path, status }: SandboxRequest) => {
    print(`${status} ${method} ${path}`);
    for (const { euros, description } of sandbox.ledger.slice(charges))
      print(`    charged €${euros.toFixed(2)} for ${description}`);
    charges = sandbox.ledger.length;
  };
  const sandbox = await startSandbox({
    port,
    dnsPort,
    publishMs: numberUpTo("publish-seconds", values.publishSeconds, 86_400) * 1000,
    domains: domains.filter((name) => !outside.some(({ domain }) => domain === name)),
    transferMs: numberUpTo("transfer-seconds", values.transferSeconds, 864_000) * 1000,
    registryTtl: Math.floor(numberUpTo("registry-ttl", values.registryTtl, 172_800)),
    dialect: choice("dialect", values.dialect, DIALECT_NAMES),
    orderMs: numberUpTo("order-seconds", values.orderSeconds, 86_400) * 1000,
    certificateDays: numberUpTo("certificate-days", values.certificateDays, 3650),
    certificateAgeDays: numberUpTo("certificate-age-days", values.certificateAgeDays, 3650),
    approveValidation: values.approve === true,
    requestsPerMinute:
      values.requestsPerMinute === undefined
        ? Infinity
        : numberUpTo("requests-per-minute", values.requestsPerMinute, 60_000),
    retryAfter: values.retryAfter === true,
    onAnswer,
  }).catch((error: NodeJS.ErrnoException & { port?: number }) => {
    if (error.syscall !== "listen" && error.syscall !== "bind") throw error;
    const [busy, option] = error.port === dnsPort ? [dnsPort, "--dns-port"] : [port, "--port"];
    throw new MijnHostError(`Cannot listen on port ${busy} (${error.code}). Choose another with ${option}.`);
  });
  for (const each of outside) addOutsideDomain(sandbox, each, values.signed);
  print(
    `The sandbox holds ${sandbox.account.domains.map(({ name }) => name).join(", ") || "no domain"}, and forgets everything when it stops. To use it:\n`,
  );
  for (const [name, value] of Object.entries(sandbox.env)) print(`  export ${name}=${value}`);
  print(`\nTo rehearse a change of directory, there is a second one at ${sandbox.acmeStagingDirectory}.\n`);
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  await sandbox.close();
}

export function define(command: Command): void {
  command
    .option("--port <number>", "The port; 0 picks a free one.", String(DEFAULT_PORT))
    .option("--dns-port <number>", `The port for DNS: ${DEFAULT_DNS_PORT}, or a free one if --port is given.`)
    .option("--publish-seconds <number>", "How long it takes until DNS serves a write.", "0")
    .option("--domain <name...>", "The domains that the account starts with; example.com by default.")
    .option("--outside <name=file...>", "Domains at another registrar and DNS host, each with its zone file.")
    .option("--signed", "Those domains use DNSSEC.")
    .option("--transfer-seconds <number>", "How long a transfer takes after its order.", "1")
    .option(
      "--registry-ttl <seconds>",
      "The TTL of a domain's NS and DS records.",
      String(DEFAULT_BEHAVIOUR.registryTtl),
    )
    .option("--dialect <name>", `One of ${DIALECT_NAMES.join(", ")}.`, "plain")
    .option("--order-seconds <number>", "How long an order takes.", "3")
    .option(
      "--certificate-days <number>",
      "How long a certificate is valid.",
      String(DEFAULT_BEHAVIOUR.certificateDays),
    )
    .option("--certificate-age-days <number>", "How old a certificate is when it is issued, to try a renewal.", "0")
    .option("--approve", "Approves every file and email validation of a certificate.")
    .option("--requests-per-minute <number>", "A rate limit, above which requests get a 429.")
    .option("--retry-after", "Gives each 429 a Retry-After header.")
    .allowExcessArguments()
    .action(runSandbox);
}
