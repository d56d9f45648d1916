// A site: a server with nginx, its DNS records and a free certificate. The domain must already be in the account.
import * as pulumi from "@pulumi/pulumi";
import * as mijnhost from "pulumi-mijnhost";

const config = new pulumi.Config();
const domain = config.require("domain");
// This keeps a rename, --replace or a destroy from cancelling what you pay for.
const protect = config.getBoolean("protect") ?? true;
const sshPublicKey = config.require("sshPublicKey");
// The server gets a random root password. If it is ordered with a key of the account instead, give that key's private half.
const sshKeyId = config.get("sshKeyId");
const sshPrivateKey = sshKeyId ? config.requireSecret("sshPrivateKey") : config.getSecret("sshPrivateKey");

const server = new mijnhost.Vps(
  "web",
  {
    hostname: `web.${domain}`,
    // The defaults are the sandbox's names. `npx mijnhost catalogue` lists those of a real account.
    product: config.get("product") ?? "VPS S",
    image: config.get("image") ?? "debian-12",
    sshKeyId,
    powerState: "running",
    maxMonthlyPrice: 15,
  },
  { protect },
);

new mijnhost.DnsRecord("ipv4", { domain, name: "@", type: "A", values: [server.ipv4Address] });
new mijnhost.DnsRecord("www", { domain, name: "www", type: "CNAME", values: [`${domain}.`] });
new mijnhost.DnsRecord("server-ipv4", { domain, name: "web", type: "A", values: [server.ipv4Address] });
// For a server without an IPv6 address, run `pulumi config set ipv6 false`.
if (config.getBoolean("ipv6") ?? true) {
  new mijnhost.DnsRecord("ipv6", { domain, name: "@", type: "AAAA", values: [server.ipv6Address] });
  new mijnhost.DnsRecord("server-ipv6", { domain, name: "web", type: "AAAA", values: [server.ipv6Address] });
}
// The server runs no mail, so the domain's mail records are left as they are. mijnhost.mailRecords gives those of a mail service.

// `pulumi preview` names the authority's terms, which this accepts.
const account = new mijnhost.AcmeAccount("acme", { acceptTerms: true });

// Every `pulumi up` renews it when that is due, so run one each night.
const certificate = new mijnhost.AcmeCertificate("site", {
  accountKeyPem: account.privateKeyPem,
  dnsNames: [domain, `www.${domain}`],
});

const nginxConfig = `server {
  listen 80;
  listen [::]:80;
  server_name ${domain} www.${domain};
  return 301 https://$host$request_uri;
}
server {
  listen 443 ssl;
  listen [::]:443 ssl;
  server_name ${domain} www.${domain};
  ssl_certificate /etc/ssl/private/site.pem;
  ssl_certificate_key /etc/ssl/private/site.pem;
  root /var/www/site;
}
`;

// It runs again after each renewal, so it is safe to repeat. It is for Debian and Ubuntu.
const script = `export DEBIAN_FRONTEND=noninteractive
if ! command -v nginx; then
  apt-get update
  apt-get -o DPkg::Lock::Timeout=300 install -y nginx
fi
mkdir -p /var/www/site
[ -e /var/www/site/index.html ] || echo "<h1>${domain}</h1>" > /var/www/site/index.html
nginx -t
service nginx start
service nginx reload

# From here on, only keys can log in. sshd takes the first value that it reads.
echo "AuthenticationMethods publickey" > /etc/ssh/sshd_config.d/00-keys-only.conf
echo "PasswordAuthentication no" >> /etc/ssh/sshd_config.d/00-keys-only.conf
sshd -t
service ssh reload
`;

new mijnhost.VpsSetup("web", {
  vpsId: server.vpsId,
  rootPassword: server.currentRootPassword,
  privateKeyPem: sshPrivateKey,
  authorizedKeys: [sshPublicKey],
  files: [
    // The chain and its key go in one file, so that nginx never sees one without the other.
    {
      path: "/etc/ssl/private/site.pem",
      content: pulumi.interpolate`${certificate.fullChainPem}${certificate.privateKeyPem}`,
    },
    { path: "/etc/nginx/conf.d/site.conf", content: nginxConfig, mode: "0644" },
  ],
  script,
});

export const ipv4Address = server.ipv4Address;
export const certificateExpires = certificate.expirationDate;
export const privateKeyPem = certificate.privateKeyPem;
// Not confidential, but long: as a secret it stays out of the way in the output.
export const fullChainPem = pulumi.secret(certificate.fullChainPem);
