/** How a test is declared in the common runners. One that is marked to be skipped doesn't match, and so counts as gone. */
const DECLARATIONS = [
  /^\s*(?:it|test|specify)(?:\.(?:only|concurrent))?\s*\(?\s*(?<quote>["'`])(?<name>.+?)\k<quote>/,
  /^\s*(?:async\s+)?def\s+(?<name>test\w*)/,
  /^func\s+(?<name>(?:Test|Fuzz)\w*)\(/,
  /^\s*(?:pub(?:lic)?\s+)?(?:async\s+)?(?:fn|fun|func|function|void)\s+(?<name>test\w+)\s*\(/,
];

const LINE_CHARS = 500;

/** The names of the tests that a unified diff removes, and adds nowhere. */
export function removedTests(patch: string): string[] {
  const namesOn = (side: "-" | "+"): string[] =>
    patch.split("\n").flatMap((line) => {
      if (!line.startsWith(side)) return [];
      return DECLARATIONS.flatMap((pattern) => pattern.exec(line.slice(1, LINE_CHARS))?.groups?.name ?? []);
    });
  const added = new Set(namesOn("+"));
  return [...new Set(namesOn("-"))].filter((name) => !added.has(name));
}
