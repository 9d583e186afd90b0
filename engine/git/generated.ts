import type { Git } from "./git.ts";

const LOCKFILE =
  /(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.(lock|lockb|lockfile))$/;
const MINIFIED = /\.min\.(js|css)$|\.(js|css)\.map$/;

/** Which of the paths no person wrote. The checkout's attributes decide, and not the run's, so an agent can't mark its own code. */
export async function generatedAmong(git: Git, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = await git.fields(["check-attr", "-z", "--stdin", "linguist-generated"], { input, expect: [0, 128] });
  return new Set(
    paths.filter((path, index) => {
      const mark = fields[index * 3 + 2] ?? "unspecified";
      return mark === "unspecified" ? LOCKFILE.test(path) || MINIFIED.test(path) : mark === "set" || mark === "true";
    }),
  );
}
