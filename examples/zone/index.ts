// A whole zone from BIND text, with room for records that others manage.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as mijnhost from "pulumi-mijnhost";

const domain = "example.com";

const zone = new mijnhost.DnsZone("zone", {
  domain,
  zonefile: readFileSync(join(__dirname, "example.com.zone"), "utf8"),
  ignoreRecords: [{ name: "home", type: "A" }, { name: "*.preview" }],
  // A record that someone adds in the control panel stops the next update, instead of being removed by it.
  undeclaredRecords: "refuse",
});

// A DnsRecord may live in the zone, as long as the zone ignores it.
new mijnhost.DnsRecord("preview", { domain, name: "main.preview", type: "CNAME", values: [domain] });

export const sets = zone.currentRecords.length;
