// Each script only hands the words to `vibe complete`, so it never goes stale. That prints what is wanted (`words`,
// `files` or `folders`), and then a line for each word, with a tab before its description.
import { shellWord } from "../../engine/system/shell-word.ts";

/**
 * @param program The whole path of Vibe's command. The `vibe` that a shell finds may be another product's.
 * @param name The command to complete.
 */
type Script = (program: string, name: string) => string;

const bash: Script = (program, name) => `_${name}_complete() {
  local word words=() lines=() line rest=\${COMP_LINE:0:COMP_POINT} kept
  # bash also splits at ":" and "=". Pieces with no space between them are one word.
  for word in "\${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    if [[ \${#words[@]} == 0 || $rest == [[:space:]]* ]]; then words+=(""); fi
    rest=\${rest#"\${rest%%[![:space:]]*}"}
    words[\${#words[@]}-1]+=\${rest:0:\${#word}}
    rest=\${rest:\${#word}}
  done
  # It replaces only the last piece, so what comes before that is left out of each value.
  kept=\${words[\${#words[@]}-1]%"$2"}
  kept=\${kept#--*=}
  kept=\${kept//[\\"\\'\\\\]/}
  while IFS= read -r line; do lines+=("$line"); done < <(${shellWord(program)} complete --quoted -- "\${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  case \${lines[0]-} in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
    words)
      for line in "\${lines[@]:1}"; do
        word=\${line%%$'\\t'*}
        word=\${word#"$kept"}
        [[ -z $word ]] || printf -v word %q "$word"
        # At a second Tab bash only lists, so a description can't get onto the command line.
        if [[ \${COMP_TYPE-} == 63 && \${#lines[@]} -gt 2 && -n \${line#*$'\\t'} ]]; then word+="  (\${line#*$'\\t'})"; fi
        COMPREPLY+=("$word")
      done
      ;;
  esac
}
# The bash that comes with macOS has no compopt. There, files are offered whenever nothing else is.
if type compopt >/dev/null 2>&1; then complete -F _${name}_complete ${name}; else complete -o default -F _${name}_complete ${name}; fi
`;

const zsh: Script = (program, name) => `#compdef ${name}
_${name}() {
  local -a lines described
  local line
  lines=("\${(@f)$(${shellWord(program)} complete --quoted -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  compset -P 1 '--*='
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    words)
      for line in "\${(@)lines[2,-1]//\\\\/\\\\\\\\}"; do
        described+=("\${\${line%%$'\\t'*}//:/\\\\:}\${\${line#*$'\\t'}:+:\${line#*$'\\t'}}")
      done
      _describe -V ${name} described
      ;;
  esac
}
if [[ $funcstack[1] == _${name} ]]; then _${name} "$@"; else compdef _${name} ${name}; fi
`;

const fish: Script = (program, name) => `function __${name}_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct | string unescape)
    set -l lines ('${program.replace(/['\\]/g, "\\$&")}' complete -- $words "$current" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$current")
    set -l value (string replace -r -- '^--[^=]*=' '' "$current")
    switch "$lines[1]"
        case files
            printf '%s\\n' "$flag"(__fish_complete_path "$value")
        case folders
            printf '%s\\n' "$flag"(__fish_complete_directories "$value")
        case words
            set -e lines[1]
            printf '%s\\n' "$flag"$lines
    end
end
complete -c ${name} -f -k -a '(__${name}_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };
