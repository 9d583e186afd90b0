import { listFiles } from "../../git/repository.ts";
import type { Git } from "../../git/git.ts";
import { testPathspecs } from "../../git/test-paths.ts";
import { runIn, type Folder } from "./folder.ts";
import { javascriptDev } from "./javascript.ts";
import { pythonRunner } from "./python.ts";

const TEST_GLOBS = [
  "*.test.*",
  "*.spec.*",
  "__tests__",
  "test_*.py",
  "*_test.py",
  "*_test.go",
  "test",
  "tests",
  "spec",
];

/** The command that serves the first of these folders that has an app, on `$PORT`. */
export function devCommandIn(folders: Folder[]): string | undefined {
  for (const folder of folders) {
    const command = frameworkDev(folder) ?? javascriptDev(folder);
    if (command) return runIn(folder.path, command);
  }
  return undefined;
}

function frameworkDev(folder: Folder): string | undefined {
  if (folder.read("manage.py").includes("django")) return `${pythonRunner(folder)} manage.py runserver $PORT`;
  if (folder.has("bin/rails")) return "bin/rails server --port $PORT";
  return folder.read("mix.exs").includes(":phoenix,") ? "mix phx.server" : undefined;
}

/** The usual globs for tests that match some file of the project. */
export async function testGlobsIn(git: Git): Promise<string[]> {
  const found = await Promise.all(TEST_GLOBS.map((glob) => listFiles(git, testPathspecs([glob]))));
  return TEST_GLOBS.filter((_glob, index) => found[index]?.length);
}
