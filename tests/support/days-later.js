// Preloaded into a program and its provider, to run them TEST_DAYS_LATER days from now.
const { now } = Date;
Date.now = () => now() + Number(process.env.TEST_DAYS_LATER ?? 0) * 86_400_000;
