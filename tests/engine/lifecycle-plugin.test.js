require("./lifecycle-suite").lifecycleSuite("plugin", ["plain", "dutch"]);
