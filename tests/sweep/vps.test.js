const { VPS } = require("../support/inputs");
const { sweep } = require("./sweep");

sweep({
  kind: "Vps",
  inputsFor: () => ({ ...VPS, reverseDns: "mail.example.com" }),
  expectDelivered({ account }, outputs) {
    expect(account.servers).toMatchObject([
      {
        id: Number(outputs.vpsId),
        reinstalls: 0,
        addresses: [{ ip: outputs.ipv4Address, reverse: "mail.example.com" }, {}],
      },
    ]);
  },
});
