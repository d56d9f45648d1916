const { certificateInputs } = require("../support/inputs");
const { sweep } = require("./sweep");

sweep(
  {
    kind: "Certificate",
    inputsFor: certificateInputs,
    expectDelivered({ account }, outputs) {
      expect(account.certificates).toMatchObject([
        { id: Number(outputs.certificateId), issued: { certificate: outputs.certificatePem.trim() } },
      ]);
    },
  },
  { plain: 23, nested: 23, dutch: 23 },
);
