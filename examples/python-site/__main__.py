"""A site: a server with nginx, its DNS records and a free certificate. The domain must already be in the account."""

import pulumi
import pulumi_mijnhost as mijnhost

config = pulumi.Config()
domain = config.require("domain")
# This keeps a rename, --replace or a destroy from cancelling what you pay for.
protect = config.get_bool("protect", default=True)
ssh_public_key = config.require("sshPublicKey")
# The server gets a random root password. If it is ordered with a key of the account instead, give that key's private half.
ssh_key_id = config.get("sshKeyId")
ssh_private_key = config.require_secret("sshPrivateKey") if ssh_key_id else config.get_secret("sshPrivateKey")

server = mijnhost.Vps(
    "web",
    hostname=f"web.{domain}",
    # The defaults are the sandbox's names. `mijnhost catalogue` lists those of a real account.
    product=config.get("product", default="VPS S"),
    image=config.get("image", default="debian-12"),
    ssh_key_id=ssh_key_id,
    power_state="running",
    max_monthly_price=15,
    opts=pulumi.ResourceOptions(protect=protect),
)

mijnhost.DnsRecord("ipv4", domain=domain, name="@", type="A", values=[server.ipv4_address])
mijnhost.DnsRecord("www", domain=domain, name="www", type="CNAME", values=[f"{domain}."])
mijnhost.DnsRecord("server-ipv4", domain=domain, name="web", type="A", values=[server.ipv4_address])
# For a server without an IPv6 address, run `pulumi config set ipv6 false`.
if config.get_bool("ipv6", default=True):
    mijnhost.DnsRecord("ipv6", domain=domain, name="@", type="AAAA", values=[server.ipv6_address])
    mijnhost.DnsRecord("server-ipv6", domain=domain, name="web", type="AAAA", values=[server.ipv6_address])

# `pulumi preview` names the authority's terms, which this accepts.
account = mijnhost.AcmeAccount("acme", accept_terms=True)

# Every `pulumi up` renews it when that is due, so run one each night.
certificate = mijnhost.AcmeCertificate(
    "site",
    account_key_pem=account.private_key_pem,
    dns_names=[domain, f"www.{domain}"],
)

nginx_config = f"""server {{
  listen 80;
  listen [::]:80;
  server_name {domain} www.{domain};
  return 301 https://$host$request_uri;
}}
server {{
  listen 443 ssl;
  listen [::]:443 ssl;
  server_name {domain} www.{domain};
  ssl_certificate /etc/ssl/private/site.pem;
  ssl_certificate_key /etc/ssl/private/site.pem;
  root /var/www/site;
}}
"""

# It runs again after each renewal, so it is safe to repeat. It is for Debian and Ubuntu.
script = f"""export DEBIAN_FRONTEND=noninteractive
if ! command -v nginx; then
  apt-get update
  apt-get -o DPkg::Lock::Timeout=300 install -y nginx
fi
mkdir -p /var/www/site
[ -e /var/www/site/index.html ] || echo "<h1>{domain}</h1>" > /var/www/site/index.html
nginx -t
service nginx start
service nginx reload

# From here on, only keys can log in. sshd takes the first value that it reads.
echo "AuthenticationMethods publickey" > /etc/ssh/sshd_config.d/00-keys-only.conf
echo "PasswordAuthentication no" >> /etc/ssh/sshd_config.d/00-keys-only.conf
sshd -t
service ssh reload
"""

mijnhost.VpsSetup(
    "web",
    vps_id=server.vps_id,
    root_password=server.current_root_password,
    private_key_pem=ssh_private_key,
    authorized_keys=[ssh_public_key],
    files=[
        # The chain and its key go in one file, so that nginx never sees one without the other.
        {
            "path": "/etc/ssl/private/site.pem",
            "content": pulumi.Output.concat(certificate.full_chain_pem, certificate.private_key_pem),
        },
        {"path": "/etc/nginx/conf.d/site.conf", "content": nginx_config, "mode": "0644"},
    ],
    script=script,
)

pulumi.export("ipv4Address", server.ipv4_address)
pulumi.export("certificateExpires", certificate.expiration_date)
