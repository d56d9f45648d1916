const { readdirSync } = require("node:fs");
const js = require("@eslint/js");
const { createNodeResolver, importX } = require("eslint-plugin-import-x");
const globals = require("globals");
const typescript = require("typescript-eslint");

const PULUMI = "^@pulumi/";
const LAYERS_HINT = "See the layers in docs/architecture.md.";
const inProvider = (...names) => names.map((name) => `provider/${name}`);

/** From the top down. A folder imports only from its own layer and from those below. */
const LAYERS = [
  ["testing", "cli", "codegen"],
  ["sdk"],
  inProvider("dynamic", "plugin"),
  inProvider("resources", "functions"),
  inProvider("orders", "issuance", "dns", "acme", "x509", "ssh", "facts"),
  inProvider("framework"),
  inProvider("api"),
  inProvider("shared"),
];
const RESOURCES = readdirSync(`${__dirname}/provider/resources`)
  .filter((name) => name !== "index.ts")
  .map((name) => `provider/resources/${name}`);

const zone = (target, from, message = LAYERS_HINT) => ({ target, from, message });

const FORBIDDEN_IMPORTS = [
  ...LAYERS.slice(1).map((layer, n) => zone(layer, [...LAYERS.slice(0, n + 1).flat(), "sandbox"])),
  ...RESOURCES.map((resource) =>
    zone(
      resource,
      [...RESOURCES.filter((other) => other !== resource), "provider/resources/index.ts"],
      "Resources know each other only through provider/facts/.",
    ),
  ),
  zone([...LAYERS[3], ...LAYERS[4], "provider/framework/resource"], "provider/framework/engine"),
  zone("sdk", LAYERS[3]),
  zone("sandbox", LAYERS.flat()),
];

const forbidPackage = (files, regex, ignores = []) => ({
  files,
  ignores,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message: LAYERS_HINT }] }] },
});

module.exports = typescript.config(
  { ignores: ["dist", "coverage"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["**/*.js", "bin/*"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.jest } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createNodeResolver({ extensions: [".ts"] })],
    },
    rules: {
      "import-x/no-cycle": ["error", { commonjs: true, ignoreExternal: true }],
      "import-x/no-restricted-paths": ["error", { basePath: __dirname, zones: FORBIDDEN_IMPORTS }],
      "no-restricted-syntax": [
        "error",
        {
          selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier[imported.name="z"]',
          message: "Write `import * as z`, or the runtime's bundle holds all of zod.",
        },
        {
          selector: 'ImportDeclaration[importKind="type"][source.value=/^\\./], ImportSpecifier[importKind="type"]',
          message: "Import our own types without `type`, which hides a circle from import-x/no-cycle.",
        },
      ],
    },
  },
  {
    // Each class gets its outputs from an interface of the same name, as a class field would overwrite them.
    files: ["sdk/generated/*.ts"],
    rules: {
      "@typescript-eslint/no-unsafe-declaration-merging": "off",
      "@typescript-eslint/no-empty-object-type": "off",
    },
  },
  // What these call is meant not to exist.
  { files: ["tests/types/**"], extends: [typescript.configs.disableTypeChecked] },
  // cli/terminal.ts prints, and escapes what would steer the terminal.
  { files: ["cli/**"], rules: { "no-console": "error" } },
  forbidPackage(["provider/**", "sandbox/**"], PULUMI, ["provider/{dynamic,plugin}/**"]),
  forbidPackage(["sdk/**"], "^zod"),
);
