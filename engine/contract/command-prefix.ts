// Allowing every command that begins in a certain way.

/** In some shell, each of these can begin another command, a redirection or a substitution, even between quotes. */
const NEVER_PLAIN = /[;&|<>$`\\\p{Cc}\p{Zl}\p{Zp}]/u;
/** An agent that names its command only in a title may shorten it, and the rest could be anything. */
const SHORTENED = /…|(?<!\/)\.{3}\s*$/;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** These run whatever comes next, so the word after them says what is being allowed. */
const RUNNERS = new Set(["run", "exec", "dlx", "-m"]);
const SUBCOMMAND = /^[a-z][\w:-]*$/;

/** Whether it is one program with its arguments, and nothing that a shell would run beside it. */
export function isPlainCommand(command: string): boolean {
  if (NEVER_PLAIN.test(command) || SHORTENED.test(command)) return false;
  return command.trim() !== "" && !/["'(){}]/.test(command.replace(QUOTED, ""));
}

/** It is matched by whole words: `npm test` doesn't cover `npm testify`. */
export function covers(prefix: string, command: string): boolean {
  return isPlainCommand(prefix) && isPlainCommand(command) && `${command.trim()} `.startsWith(`${prefix} `);
}

/** A prefix as people type it, which may end in the dots that it is shown with. */
export function readPrefix(typed: string): string {
  return typed.trim().replace(/\s*…$|\s+(\.\.\.|\*)$/, "");
}

export function showPrefix(prefix: string): string {
  return `${prefix} …`;
}

/** The program and its subcommand, or the whole command if it has none. Undefined if no prefix could cover it. */
export function proposedPrefix(command: string): string | undefined {
  if (!isPlainCommand(command)) return undefined;
  const words = command.trim().split(" ");
  const length = RUNNERS.has(words[1] ?? "") ? 3 : 2;
  const prefix = words.slice(0, length).join(" ");
  return SUBCOMMAND.test(words[length - 1] ?? "") && covers(prefix, command) ? prefix : command.trim();
}

/** Why a prefix can't be allowed in answer to this command. Undefined if it can. */
export function whyNotCovered(prefix: string, command: string): string | undefined {
  if (!isPlainCommand(command))
    return "No prefix covers a chained, redirected, substituted or shortened command. Allow this exact one instead.";
  return covers(prefix, command) ? undefined : "The prefix must be the first words of the command.";
}
