name: mijnhost-site
runtime: nodejs
description: A server, its DNS records and its certificate at mijn.host
main: examples/site
