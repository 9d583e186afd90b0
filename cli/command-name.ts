/** The word that would name the command, found before the arguments are parsed so that only its code is loaded. */
export function commandIn(args: string[]): string | undefined {
  const word = args.find((arg, index) => !/^(--json$|-C)/.test(arg) && args[index - 1] !== "-C");
  return word && /^[a-z][a-z-]*$/.test(word) ? word : undefined;
}
