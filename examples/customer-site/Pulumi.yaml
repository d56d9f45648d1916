name: mijnhost-customer-site
runtime: nodejs
description: A component for one customer's site, used for two customers
