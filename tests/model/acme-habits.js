// The sandbox's behaviours for what public authorities are reported to do, all at once.
const HABITS = {
  acmeValidationMs: 4000,
  acmeNoncesPerSecond: 20,
  acmeRequestsPerSecond: 5,
  acmeLagMs: 500,
  acmeUnknownAccountStatus: 404,
  acmeContact: "dropped",
  acmeListsOrders: false,
};

module.exports = { HABITS };
