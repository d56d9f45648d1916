require("./lifecycle-suite").lifecycleSuite("plugin", "alien");
