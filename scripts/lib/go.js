// How Go compiles the tools and examples that only our own scripts and tests run. All take the same settings, as Go's
// cache shares a compiled package only between builds that do.
const GO_ENV = { CGO_ENABLED: "0", GOGC: "800", GOMEMLIMIT: "2GiB" };

/** With GO_ENV, leaving out debug data and inlining halves the compiler's time. Go's own library keeps its speed. */
const GO_FLAGS = ["-gcflags=all=-dwarf=false -l", "-gcflags=std=-dwarf=false"];

module.exports = { GO_ENV, GO_FLAGS };
