// Projects on disk under plain `pulumi`. scripts/lib/project.js has their methods.
const { Project } = require("../../scripts/lib/project");
const { testWorkspace } = require("./workspace");

const projects = [];
afterAll(() => projects.forEach((project) => project.remove()));

/** A project that has no stack yet. Without a `folder` it gets an empty one, which has the checkout's packages. */
function openProject(sandbox, { folder, env, pluginOnPath = false } = {}) {
  const workspace = testWorkspace(sandbox, { pluginOnPath, env });
  projects.push(new Project(workspace, folder));
  return projects.at(-1);
}

/** A project with a selected stack: an existing `folder`, or a new one of `files`. */
async function projectFor(sandbox, { files = {}, config, ...options }) {
  const project = openProject(sandbox, options);
  project.write(files);
  await project.createStack(config);
  return project;
}

const PLUGINS = { providers: [{ name: "mijnhost", path: "node_modules/pulumi-mijnhost/bin" }] };

const projectFiles = (main, source, runtime) => ({
  "Pulumi.yaml": JSON.stringify({ name: "project", runtime, plugins: PLUGINS }),
  "package.json": JSON.stringify({ main }),
  [main]: source,
});

/** The `files` of a project with this program, for either entry. JavaScript saves the seconds of a type check. */
const javascript = (source) => projectFiles("index.js", source, { name: "nodejs", options: { typescript: false } });
const typescript = (source) => projectFiles("index.ts", source, "nodejs");

module.exports = { javascript, openProject, projectFor, typescript };
