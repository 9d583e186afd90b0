/** Paths as git writes them, each of which may be a folder. */
export class PathSet {
  readonly #paths: Set<string>;
  #parents: Set<string> | undefined;

  constructor(paths: Iterable<string>) {
    this.#paths = new Set([...paths].map(withoutSlash));
  }

  /** Whether a path is in the set, or is inside a folder that is. */
  covers(path: string): boolean {
    return this.#paths.has(withoutSlash(path)) || parentsOf(path).some((parent) => this.#paths.has(parent));
  }

  /** Whether writing the set's paths would replace this one. */
  collidesWith(path: string): boolean {
    this.#parents ??= new Set([...this.#paths].flatMap(parentsOf));
    return this.covers(path) || this.#parents.has(withoutSlash(path));
  }
}

/** `a` and `a/b` for `a/b/c`. */
export function parentsOf(path: string): string[] {
  return [...withoutSlash(path).matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function withoutSlash(path: string): string {
  return path.replace(/\/$/, "");
}
