// All that an account holds: what can be declared, and a note for the rest.
import { ApiError, ignoring } from "../../provider/api/errors";
import { givesNoKeys } from "../../provider/api/ssh-keys";
import { VpsSummary } from "../../provider/api/types";
import { isDead, isIssued } from "../../provider/x509/certificate";
import { readDomains } from "./domains";
import { Found, Item, leftOut, Reader, together } from "./reader";

const SERVER_OPTIONS =
  "The API does not show a server's SSH key, root password, customizations, software, uplink or DDoS protection, so they are left out.";
const CERTIFICATE_REQUESTS =
  "The API does not show a certificate's key, CSR or contact, so they are left out, and no certificate is renewed. To renew one, add product, csrPem, contactProfileId, validationZone, renewByPurchase: true and changesWaitForRenewal: true.";

const withNote = (found: Found, note: string) => (found.items.length > 0 ? together([found, leftOut(note)]) : found);

async function readByAlias(reader: Reader, kind: string, rows: { id: string; alias: string }[]): Promise<Found> {
  const read = async ({ id, alias }: (typeof rows)[number]) =>
    rows.filter((other) => other.alias.toLowerCase() === alias.toLowerCase()).length > 1
      ? leftOut(`${kind} ${id} is left out, as another has the same alias "${alias}". Rename one in the control panel.`)
      : reader.read(kind, id, alias);
  return together(await reader.progress.each(rows, ({ alias }) => `${kind} ${alias}`, read));
}

async function readServer(reader: Reader, { vpsId, hostname }: VpsSummary): Promise<Found> {
  const { cancelled, addresses } = await reader.api.vps.get(vpsId);
  if (cancelled)
    return leftOut(`The server ${hostname} is left out: it is cancelled, and adopting it would undo that.`);
  const found = await reader.read("Vps", vpsId, hostname);
  const unseen = [
    ...found.items.flatMap(({ outputs }) => ["product", "image", "powerState"].filter((key) => !outputs[key])),
    ...(addresses.some(({ reverse }) => reverse !== undefined) ? [] : ["reverseDns"]),
  ];
  const notes = [
    unseen.length > 0 &&
      `The server ${hostname} is declared without ${unseen.join(", ")}, which the API does not show.`,
    cancelled === undefined &&
      `The API does not show whether the server ${hostname} is cancelled. If it is, adopting it undoes that.`,
  ];
  return together([found, leftOut(...notes.filter((note) => note !== false))]);
}

async function readServers(reader: Reader): Promise<Found> {
  const found = await reader.progress.each(
    await reader.api.vps.list(),
    ({ hostname }) => `Vps ${hostname}`,
    (server) => readServer(reader, server),
  );
  return withNote(together(found), SERVER_OPTIONS);
}

async function readCertificates(reader: Reader): Promise<Found> {
  const { api, progress } = reader;
  const ids = await api.certificates.ids();
  const products = ids.length > 0 ? await api.certificates.products().catch(ignoring("forbidden")) : [];
  const read = async (id: string) => {
    const found = await api.certificates.get(id);
    if (!found.requested || isDead(found))
      return leftOut(
        `The certificate package ${id} is left out: it is ${found.requested ? "rejected or ended" : "unused"}.`,
      );
    const name = products?.find(({ productId }) => productId === found.productId)?.name;
    const isUnique = products?.filter((product) => product.name.toLowerCase() === name?.toLowerCase()).length === 1;
    const declared = await reader.read("Certificate", id, `${found.commonName ?? "certificate"} ${id}`, {
      ...(name !== undefined && { product: isUnique ? name : found.productId }),
      ...(!isIssued(found) && { waitForIssuance: false }),
    });
    const note = `The certificate package ${id} is declared without its product, which was not found in the catalogue.`;
    return name === undefined ? withNote(declared, note) : declared;
  };
  return withNote(together(await progress.each(ids, (id) => `Certificate ${id}`, read)), CERTIFICATE_REQUESTS);
}

async function readSshKeys(reader: Reader): Promise<Found> {
  try {
    const keys = await reader.api.sshKeys.list();
    return together(
      await reader.progress.each(
        keys,
        ({ name }) => `SshKey ${name}`,
        ({ sshKeyId, name }) => reader.read("SshKey", sshKeyId, name),
      ),
    );
  } catch (error) {
    if (!givesNoKeys(error)) throw error;
    return leftOut(
      `The SSH keys are left out, as their path gave no list. That path is a guess, which MIJNHOST_SSH_KEYS_PATH corrects.${error instanceof ApiError ? ` ${error.message}` : ""}`,
    );
  }
}

async function noteOpenOrders({ api }: Reader): Promise<Found> {
  const open = (await api.orders.list()).filter(({ state }) => state === "open");
  return leftOut(...open.map(({ orderId }) => `The order ${orderId} is still open, so what it delivers is left out.`));
}

function withUniqueNames(items: Item[]): Item[] {
  const taken = new Set<string>();
  return items.map((item) => {
    let { name } = item;
    for (let number = 2; taken.has(`${item.kind} ${name}`); number++) name = `${item.name}-${number}`;
    taken.add(`${item.kind} ${name}`);
    return { ...item, name };
  });
}

const PARTS: Record<string, (reader: Reader) => Promise<Found>> = {
  domains: (reader) => readDomains(reader, undefined),
  "contact profiles": async (reader) =>
    readByAlias(
      reader,
      "ContactProfile",
      (await reader.api.contacts.list()).map(({ profileId, alias }) => ({ id: profileId, alias })),
    ),
  "nameserver profiles": async (reader) =>
    readByAlias(
      reader,
      "NameserverProfile",
      (await reader.api.nameservers.list()).map(({ alias }) => ({ id: alias, alias })),
    ),
  "DNS templates": async (reader) =>
    readByAlias(
      reader,
      "DnsTemplate",
      (await reader.api.templates.list()).map(({ templateId, alias }) => ({ id: templateId, alias })),
    ),
  "SSH keys": readSshKeys,
  servers: readServers,
  certificates: readCertificates,
  "open orders": noteOpenOrders,
};

async function readParts(reader: Reader): Promise<Found> {
  const parts: Found[] = [];
  for (const [name, read] of Object.entries(PARTS)) {
    reader.progress.show(`Reading the ${name}`);
    const found = await read(reader).catch(ignoring("forbidden"));
    parts.push(found ?? leftOut(`The ${name} are left out, as the API key may not read them.`));
  }
  return together(parts);
}

export async function takeInventory(reader: Reader, domains: string[] | undefined): Promise<Found> {
  const { items, notes } = domains
    ? withNote(
        await readDomains(reader, domains),
        "With --domain, the servers, certificates, profiles and templates are left out.",
      )
    : await readParts(reader);
  return { items: withUniqueNames(items), notes };
}
