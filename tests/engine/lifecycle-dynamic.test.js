require("./lifecycle-suite").lifecycleSuite("dynamic", "plain");
