name: mijnhost-domain
runtime: nodejs
description: A new domain, and an existing one on outside nameservers
