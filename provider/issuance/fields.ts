// The fields that the resources for certificates have in common.
import { checkNameText } from "../api/names";
import { parseHostName } from "../dns/records/names";
import { field, output, Traits } from "../framework/resource/field";
import { parsed } from "../framework/resource/input-types";
import { MijnHostError } from "../shared/errors";
import { excerpt } from "../shared/excerpt";

export const certificateName = parsed((name) => {
  if (/^[\w@-]+$|,/.test(name))
    throw new MijnHostError(
      `${excerpt(name)} is not one full name. Give each name as an item of its own, with its domain, such as www.example.com`,
    );
  return checkNameText(name).startsWith("*.") ? `*.${parseHostName(name.slice(2))}` : parseHostName(name);
});

export function issuedFields(traits: Traits = {}) {
  const pem = (what: string) => field(output, `${what} It is empty until the certificate is issued.`, traits);
  return {
    certificatePem: pem("The certificate."),
    intermediatePem: pem("The intermediate certificate."),
    rootPem: pem("The root certificate."),
    fullChainPem: pem("The certificate and the intermediate, as a web server wants them."),
    expirationDate: pem("The last day of validity, as `YYYY-MM-DD`."),
  };
}
