const MOST_CHOICES = 100;

/** As in a .gitignore, a name with no folder matches at any depth, a folder covers all in it, and `!` leaves out. */
export function testPathspecs(globs: string[]): string[] {
  return globs.flatMap(pathspecsOf);
}

function pathspecsOf(written: string): string[] {
  const [, not = "", glob = ""] = /^(!?)(?:\.\/)?(.*?)\/?$/s.exec(written.replaceAll("\\", "/")) ?? [];
  const anchored = /\//.test(glob) || /^!?\.\//.test(written) ? glob.replace(/^\//, "") : `**/${glob}`;
  return expandBraces(anchored).flatMap((path) =>
    [path, `${path}/**`].map((each) => `:(glob${not && ",exclude"})${each}`),
  );
}

/** git's globs have no `{a,b}`. */
function expandBraces(glob: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (choices === undefined) return [glob];
  return choices
    .split(",")
    .flatMap((choice) => expandBraces(`${before}${choice}${after}`))
    .slice(0, MOST_CHOICES);
}
