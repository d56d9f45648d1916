// From an order whose names are proven to its certificate.
import { AcmeAccount, Order } from "../../acme/account";
import { authorityOf } from "../../acme/authority";
import { describeProblem, ignoringRefusal } from "../../acme/errors";
import { Frozen } from "../../framework/resource/field";
import { own, wait, write } from "../../framework/resource/steps";
import { Place } from "../../issuance/obstacles";
import { publicKeyOf } from "../../x509/certificate";
import { chainOutputs, derOf, faultOfChain, renewalIdOf, rootNameOf } from "../../x509/chain";
import { parseCsr } from "../../x509/csr";
import { AcmeContext, AcmeStep, OpenOrder, WantedCertificate } from "./fields";
import { giveUp, unlessRefused } from "./giving-up";

/** The chain that `preferredChain` names, or else the default one with a warning. */
async function chooseChain(account: AcmeAccount, usual: { pem: string; others: string[] }, request: WantedCertificate) {
  const { names, preferredChain } = request;
  const isPreferred = (pem: string) => rootNameOf(pem).toLowerCase() === preferredChain;
  if (preferredChain === undefined || isPreferred(usual.pem)) return { pem: usual.pem };
  const offered = [usual.pem];
  for (const url of usual.others) {
    const { pem = "" } = (await account.chain(url).get().catch(ignoringRefusal())) ?? {};
    if (faultOfChain(pem, names) || publicKeyOf(pem) !== publicKeyOf(usual.pem)) continue;
    if (isPreferred(pem)) return { pem };
    offered.push(pem);
  }
  const roots = offered.map((pem) => `"${rootNameOf(pem)}"`).join(", ");
  return {
    pem: usual.pem,
    caution: `It has the default chain, as preferredChain names none of these roots: ${roots}.`,
  };
}

export async function planCertificate(
  context: AcmeContext,
  account: AcmeAccount,
  order: Frozen<OpenOrder>,
  found: Order | undefined,
  places: Map<string, Place>,
): Promise<AcmeStep[]> {
  const { request, accountKeyPem, accountUrl, csrPem, privateKeyPem } = order;
  if (found?.status === "ready") {
    const send = unlessRefused(context, request, (sender) => account.finalize(sender, found, derOf(csrPem)));
    return [write("the request for the certificate", { round: order.url, send })];
  }
  if (found?.status === "pending" || found?.status === "processing") return [wait("the certificate to be issued")];
  const usual =
    found?.status === "valid" &&
    found.certificate &&
    (await account.chain(found.certificate).get().catch(ignoringRefusal()));
  if (!usual) {
    const cause = found?.error
      ? describeProblem(found.error)
      : found?.status === "valid"
        ? "it no longer gives the certificate"
        : "it gives no reason";
    return giveUp(context, order, { reason: `The authority has ended the order: ${cause}. Run again.` });
  }
  const fault = faultOfChain(usual.pem, request.names);
  if (fault)
    return giveUp(context, order, {
      reason: `The certificate that the authority gave ${fault}, so it is not used. Check this machine's clock and mijnhost:acmeDirectory, and run again.`,
    });
  if (publicKeyOf(usual.pem) !== parseCsr(csrPem).publicKey)
    return giveUp(context, order, {
      reason: "Another run has finished the same order with its own key. Run again.",
      mayPass: true,
    });
  const { pem, caution } = await chooseChain(account, usual, request);
  const issued = chainOutputs(pem);
  const { renewalInfo } = await authorityOf(context).directory.get();
  const renewalId = renewalIdOf(issued.certificatePem);
  const renewalInfoUrl = renewalInfo && renewalId && `${renewalInfo.replace(/\/$/, "")}/${renewalId}`;
  return [
    own({
      says: [`The new certificate is valid until ${issued.expirationDate}.`, caution].filter(Boolean).join(" "),
      warns: caution !== undefined,
      owned: {
        order: undefined,
        issued: { request, accountKeyPem, accountUrl, renewalInfoUrl, places: Object.fromEntries(places) },
      },
      seen: { ...issued, privateKeyPem, matchingPrivateKeyPem: privateKeyPem, directoryUrl: request.directory },
    }),
  ];
}
