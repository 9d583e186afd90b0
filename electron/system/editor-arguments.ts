const VS_CODE = /^(code(-insiders|-oss)?|(vs)?codium(-insiders)?|cursor|windsurf)$/;
const COLON = /^(zed(itor|it)?|subl(ime_text)?)$/;
const JETBRAINS = /^(idea|webstorm|pycharm|phpstorm|goland|rubymine|clion|rider|rustrover|studio)(64)?$/;
const PLUS = /^(emacs(client)?|[gmn]?vim|gedit)$/;

export interface Place {
  /** The worktree. */
  folder: string;
  /** A whole path, so that it can't be taken for an option. */
  file?: string;
  line?: number;
}

/** An editor that isn't known gets the file alone, since it would take a line in any form for another file. */
export function argumentsFor(program: string, { folder, file, line }: Place): string[] {
  if (!file) return [folder];
  const name = program.replace(/^.*[/\\]|\.(exe|cmd|bat|sh)$/gi, "").toLowerCase();
  // Without a line, the end of a name such as `a:1` would pass for one.
  const at = line ?? 1;
  if (VS_CODE.test(name)) return [folder, "--goto", `${file}:${at}`];
  if (COLON.test(name)) return [folder, `${file}:${at}`];
  if (JETBRAINS.test(name)) return [folder, "--line", String(at), file];
  return PLUS.test(name) ? [`+${at}`, file] : [file];
}
