const { created, managed, newRun } = require("../../support/direct");
const { CONTACT } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

test("an imported profile is equal to other spellings of itself", async () => {
  const sandbox = await sandboxWith();
  const profile = managed(sandbox, "ContactProfile");
  await profile.import(String(sandbox.account.addContact("office").id));
  await profile.expectSettled({
    ...CONTACT,
    phoneCountry: "31",
    phoneArea: "020",
    phoneNumber: "123 45 67",
    postalCode: "1234ab",
    country: "nl",
    streetSuffix: "",
  });
});

test("a field cannot be cleared, and says so", async () => {
  const profile = await created(await sandboxWith(), "ContactProfile", { ...CONTACT, streetSuffix: "B" });
  await expect(profile.preview({ ...CONTACT, streetSuffix: "" })).rejects.toThrow(/cannot be cleared/);
  await profile.expectSettled(CONTACT);
});

test("a new name needs a new alias, and then replaces the profile", async () => {
  const sandbox = await sandboxWith();
  const profile = await created(sandbox, "ContactProfile", CONTACT);
  await expect(profile.preview({ ...CONTACT, lastName: "Other" })).rejects.toThrow(/new alias/);
  await profile.up({ ...CONTACT, lastName: "Other", alias: "other", defaultFor: ["owner"] });
  expect(sandbox.account.contacts).toMatchObject([
    { alias: "other", fields: { lastname: "Other" }, defaultFor: ["owner"] },
  ]);
});

test("an existing alias needs adopt, and a rename with it keeps the profile", async () => {
  const sandbox = await sandboxWith();
  const old = await created(sandbox, "ContactProfile", CONTACT);
  const renamed = managed(sandbox, "ContactProfile");
  await expect(renamed.preview(CONTACT)).rejects.toThrow(/adopt: true/);
  const run = newRun(sandbox);
  await renamed.up({ ...CONTACT, city: "Utrecht", adopt: true }, run);
  await old.destroy(run);
  expect(renamed.said).toMatch(/Adopts the contact profile "office".\n~ city Amsterdam -> Utrecht/);
  expect(sandbox.account.contacts).toMatchObject([{ fields: { city: "Utrecht" } }]);
});

test("a create whose answer is lost is not repeated", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ method: "POST", answer: "reset", afterEffect: true });
  const { outputs } = await created(sandbox, "ContactProfile", CONTACT);
  expect(sandbox.account.contacts).toMatchObject([{ id: Number(outputs.profileId) }]);
});

test("one that a domain uses is forgotten, with a warning", async () => {
  const sandbox = await sandboxWith();
  const profile = await created(sandbox, "ContactProfile", CONTACT);
  sandbox.account.domain("example.com").contacts.owner = Number(profile.outputs.profileId);
  await profile.destroy();
  expect(profile.said).toMatch(/example.com still uses it/);
  expect(sandbox.account.contacts).toHaveLength(1);
});
