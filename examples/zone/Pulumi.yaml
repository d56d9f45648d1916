name: mijnhost-zone
runtime: nodejs
description: A whole DNS zone from BIND text
