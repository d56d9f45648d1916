name: mijnhost-yaml
runtime: yaml
description: A server and its DNS record, in Pulumi YAML
plugins:
  providers:
    - name: mijnhost
      path: ../../node_modules/pulumi-mijnhost/bin

variables:
  site:
    fn::invoke:
      function: mijnhost:index:getDomain
      arguments:
        domain: example.com

resources:
  web:
    type: mijnhost:index:Vps
    properties:
      hostname: web.${site.domain}
      product: VPS S
      image: debian-12
      sshKeyId: "1"
      powerState: running
      customizations:
        cores: 3
      maxMonthlyPrice: 15
    options:
      protect: true
  www:
    type: mijnhost:index:DnsRecord
    properties:
      domain: ${site.domain}
      name: www
      type: A
      values:
        - ${web.ipv4Address}

outputs:
  url: https://${www.fqdn}
