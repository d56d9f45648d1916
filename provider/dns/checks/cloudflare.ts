// Records that work only while Cloudflare serves the zone.
import { setKey } from "../records/record-set";
import { Check, eachValue, warning } from "./check";

function describeCloudflareOnly(value: string): string | false {
  if (value.endsWith(".cfargotunnel.com.")) return "points at a Cloudflare tunnel";
  return value === "100::" && "is 100::, a placeholder for a Cloudflare Worker or redirect";
}

export const cloudflareProxy: Check = {
  name: "cloudflare-proxy",
  find: (set, zone) =>
    zone.proxied.has(setKey(set)) && !set.values.some(describeCloudflareOnly)
      ? [
          warning(
            "is proxied at Cloudflare, and loses that proxy here: visitors go straight to this address, without Cloudflare's certificate, cache and firewall. Check that the server takes them, and then remove the cf-proxied comment.",
          ),
        ]
      : [],
};

export const cloudflareOnly: Check = {
  name: "cloudflare-only",
  types: ["CNAME", "ALIAS", "AAAA"],
  find: eachValue((value) => {
    const what = describeCloudflareOnly(value);
    return what
      ? [`${what}, which works only through Cloudflare's own DNS. Point it at a server that visitors can reach.`]
      : [];
  }),
};
