// The files end in .txt so that Vibe's own test runner, linter and package manager leave them alone.
import blog from "./sample/blog.js.txt?raw";
import page from "./sample/index.html.txt?raw";
import links from "./sample/links.test.js.txt?raw";
import manifest from "./sample/package.json.txt?raw";
import readme from "./sample/README.md.txt?raw";
import server from "./sample/server.js.txt?raw";
import source from "./sample/slugify.js.txt?raw";
import tests from "./sample/slugify.test.js.txt?raw";
import { BLOG_FILE, LINKS_FILE, SERVER_FILE, SOURCE_FILE, TEST_FILE } from "./sample.ts";

export const SAMPLE_FILES: Record<string, string> = {
  "README.md": readme,
  "package.json": manifest,
  "index.html": page,
  [SOURCE_FILE]: source,
  [TEST_FILE]: tests,
  [BLOG_FILE]: blog,
  [LINKS_FILE]: links,
  [SERVER_FILE]: server,
};
