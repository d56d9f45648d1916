require("./lifecycle-suite").lifecycleSuite("dynamic");
