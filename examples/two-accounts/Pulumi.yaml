name: mijnhost-two-accounts
runtime: nodejs
description: A server in one account, and its name in another account's zone
plugins:
  providers:
    - name: mijnhost
      path: ../../node_modules/pulumi-mijnhost/bin
