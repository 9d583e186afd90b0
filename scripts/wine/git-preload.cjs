// Loaded into every Node under Wine. There is no Windows git to install, so each start of it becomes one of `git-client.cjs`.
const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const paths = require("node:path");

for (const name of ["spawn", "spawnSync"]) {
  const start = childProcess[name];
  childProcess[name] = (file, args, options) =>
    paths.basename(file) === "git.exe"
      ? start(process.execPath, [paths.join(__dirname, "git-client.cjs"), ...args], options)
      : start(file, args, options);
}
syncBuiltinESMExports();
