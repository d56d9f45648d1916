name: mijnhost-yaml-site
runtime: yaml
description: A server with nginx, its DNS records and a free certificate at mijn.host

config:
  # A domain that the account already holds.
  domain:
    type: string
  # The line in your SSH key's .pub file.
  sshPublicKey:
    type: string
  # The defaults are the sandbox's names. `mijnhost catalogue` lists those of a real account.
  product:
    type: string
    default: VPS S
  image:
    type: string
    default: debian-12
  # This keeps a rename, --replace or a destroy from cancelling what you pay for.
  protect:
    type: boolean
    default: true

resources:
  web:
    type: mijnhost:index:Vps
    properties:
      hostname: web.${domain}
      product: ${product}
      image: ${image}
      powerState: running
      maxMonthlyPrice: 15
    options:
      protect: ${protect}

  ipv4:
    type: mijnhost:index:DnsRecord
    properties: { domain: "${domain}", name: "@", type: A, values: ["${web.ipv4Address}"] }
  www:
    type: mijnhost:index:DnsRecord
    properties: { domain: "${domain}", name: www, type: CNAME, values: ["${domain}."] }
  server-ipv4:
    type: mijnhost:index:DnsRecord
    properties: { domain: "${domain}", name: web, type: A, values: ["${web.ipv4Address}"] }
  # Remove these two for a server without an IPv6 address.
  ipv6:
    type: mijnhost:index:DnsRecord
    properties: { domain: "${domain}", name: "@", type: AAAA, values: ["${web.ipv6Address}"] }
  server-ipv6:
    type: mijnhost:index:DnsRecord
    properties: { domain: "${domain}", name: web, type: AAAA, values: ["${web.ipv6Address}"] }

  # `pulumi preview` names the authority's terms, which this accepts.
  acme:
    type: mijnhost:index:AcmeAccount
    properties:
      acceptTerms: true
  # Every `pulumi up` renews it when that is due, so run one each night.
  site:
    type: mijnhost:index:AcmeCertificate
    properties:
      accountKeyPem: ${acme.privateKeyPem}
      dnsNames: ["${domain}", "www.${domain}"]

  setup:
    type: mijnhost:index:VpsSetup
    properties:
      vpsId: ${web.vpsId}
      # The other way in is sshKeyId on the Vps, with the private half of that key as privateKeyPem here.
      rootPassword: ${web.currentRootPassword}
      authorizedKeys: ["${sshPublicKey}"]
      files:
        # The chain and its key go in one file, so that nginx never sees one without the other.
        - path: /etc/ssl/private/site.pem
          content: ${site.fullChainPem}${site.privateKeyPem}
        - path: /etc/nginx/conf.d/site.conf
          mode: "0644"
          content: |
            server {
              listen 80;
              listen [::]:80;
              server_name ${domain} www.${domain};
              return 301 https://$$host$$request_uri;
            }
            server {
              listen 443 ssl;
              listen [::]:443 ssl;
              server_name ${domain} www.${domain};
              ssl_certificate /etc/ssl/private/site.pem;
              ssl_certificate_key /etc/ssl/private/site.pem;
              root /var/www/site;
            }
      # It runs again after each renewal, so it is safe to repeat. It is for Debian and Ubuntu.
      script: |
        export DEBIAN_FRONTEND=noninteractive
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

outputs:
  ipv4Address: ${web.ipv4Address}
  certificateExpires: ${site.expirationDate}
  privateKeyPem: ${site.privateKeyPem}
  # Not confidential, but long: as a secret it stays out of the way in the output.
  fullChainPem:
    fn::secret: ${site.fullChainPem}
