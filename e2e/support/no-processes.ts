// Keeps the pure tests pure. Not on macOS, where a process runs `ps` to learn its own identity.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

const STARTERS = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"];

function refuse(program: string): never {
  throw new Error(`A test beside its source may start no process, and this one starts ${program}. Move it to e2e/.`);
}

if (process.platform !== "darwin") {
  for (const name of STARTERS) Reflect.set(childProcess, name, refuse);
  syncBuiltinESMExports();
}
