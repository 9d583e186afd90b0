// The files end in .txt so that Vibe's own test runner, linter and package manager leave them alone.
import manifest from "./sample/package.json.txt?raw";
import readme from "./sample/README.md.txt?raw";
import source from "./sample/slugify.js.txt?raw";
import tests from "./sample/slugify.test.js.txt?raw";

export const SAMPLE_TASK = "Fix the failing test: slugify drops accented letters";

export const SOURCE_FILE = "slugify.js";
export const TEST_FILE = "slugify.test.js";
export const SAMPLE_AGENT = "demo";
export const CONFIG_FILE = ".vibe/config.json";

export const SAMPLE_FILES: Record<string, string> = {
  "README.md": readme,
  "package.json": manifest,
  [SOURCE_FILE]: source,
  [TEST_FILE]: tests,
};
