// Loaded into a command, so that its system's resolvers are those in TEST_RESOLVERS.
require("node:dns").setServers(process.env.TEST_RESOLVERS.split(","));
