/** Whether git's mode is that of a file, executable or not, and not of a link, a submodule or nothing. */
export function isPlainFile(mode: string): boolean {
  return mode.startsWith("100");
}
