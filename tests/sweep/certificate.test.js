const { csrFor } = require("../support/inputs");
const { sweep } = require("./sweep");

let csrPem;
beforeAll(async () => (csrPem = await csrFor(["example.com"])));

sweep({
  kind: "Certificate",
  inputsFor: ({ account }) => ({
    product: "Domain SSL",
    csrPem,
    contactProfileId: String(account.addContact("office").id),
    validationZone: "example.com",
  }),
  expectDelivered({ account }, outputs) {
    expect(account.certificates).toMatchObject([
      { id: Number(outputs.certificateId), issued: { certificate: outputs.certificatePem.trim() } },
    ]);
  },
});
