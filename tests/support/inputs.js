// Inputs that the sandbox accepts.
const { createECDH, createPrivateKey, generateKeyPairSync } = require("node:crypto");

const VPS = { hostname: "web.example.com", product: "VPS S", image: "debian-12", sshKeyId: "1" };
const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g test";
const DOMAIN = { domainName: "shop.example", orderType: "register" };
const CONTACT = {
  alias: "office",
  firstName: "Example",
  lastName: "Owner",
  street: "Voorbeeldstraat",
  streetNumber: "1",
  postalCode: "1234 AB",
  city: "Amsterdam",
  country: "NL",
  email: "owner@example.com",
  phoneCountry: "+31",
  phoneArea: "20",
  phoneNumber: "1234567",
};

/** A response map that finds the alien dialect's lists, and nothing in their rows. */
const ALIEN_LISTS = JSON.stringify(
  Object.fromEntries(["servers", "images", "orders", "certificates"].map((list) => [`list.${list}`, "flock"])),
);

const keys = [];

/** A CSR for these names. Keys are slow to make, so they are kept by number. */
function csrFor(names, key = 0) {
  keys[key] ??= generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
  return require("../../provider/x509/csr").makeCsr(keys[key], { CN: names[0] }, names);
}

async function certificateInputs(sandbox, names = ["example.com"]) {
  const contact = sandbox.account.contacts[0] ?? sandbox.account.addContact("office");
  return {
    product: "Domain SSL",
    csrPem: await csrFor(names),
    contactProfileId: String(contact.id),
    validationZone: "example.com",
  };
}

/** The same in every process, as the values of challenge records follow from it. */
function fixedAccountKey() {
  const [curve, d] = [createECDH("prime256v1"), Buffer.alloc(32, "test key")];
  curve.setPrivateKey(d);
  const [x, y] = [1, 33].map((start) => curve.getPublicKey().toString("base64url", start, start + 32));
  const jwk = { kty: "EC", crv: "P-256", x, y };
  const key = createPrivateKey({ key: { ...jwk, d: d.toString("base64url") }, format: "jwk" });
  return { jwk, pem: key.export({ type: "pkcs8", format: "pem" }) };
}

const ACCOUNT_KEY = fixedAccountKey();

/** The key of an account that the sandbox's ACME authorities know, as if an AcmeAccount had registered it. */
function acmeAccountKey(...authorities) {
  const { jwk, pem } = ACCOUNT_KEY;
  const thumbprint = require("../../sandbox/acme/signatures").thumbprintOf(jwk);
  for (const authority of authorities)
    authority.accounts.push({ id: authority.nextId(), thumbprint, jwk, contact: [], status: "valid", createdAt: 0 });
  return pem;
}

const record = (name, type, values, more) => ({ domain: "example.com", name, type, values: [values].flat(), ...more });

module.exports = { ALIEN_LISTS, CONTACT, DOMAIN, PUBLIC_KEY, VPS, acmeAccountKey, certificateInputs, csrFor, record };
