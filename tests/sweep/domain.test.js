const { DOMAIN } = require("../support/inputs");
const { sweep } = require("./sweep");

sweep({
  kind: "Domain",
  inputsFor: () => ({ ...DOMAIN, tags: ["shop"] }),
  expectDelivered({ account }, outputs) {
    expect(account.domain("shop.example").tags).toEqual(["shop"]);
    expect(outputs.status).toBe("active");
  },
});
