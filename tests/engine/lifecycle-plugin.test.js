require("./lifecycle-suite").lifecycleSuite("plugin");
