require("./lifecycle-suite").lifecycleSuite("dynamic", ["plain", "nested", "misleading"]);
