# Telling whose the files are that no fetch takes. A list has a name on each line, with \001 for a line break in it.
# VIBE_GENERATED has the files and folders that setup and checks made, and VIBE_EDITED what others have written in those.

as_lines() { LC_ALL=C tr '\n\000' '\001\n'; }

# The input's lines that are in none of these files.
without() { LC_ALL=C awk 'FILENAME != "-" { known[$0] = 1; next } !($0 in known)' "$@" -; }

# The files and folders that are not fetched.
loose() (
  cd "$clone" && own_git ls-files -z --others --directory --no-empty-directory | as_lines | LC_ALL=C sed 's,/$,,'
)

# The files in the input's files and folders that pass these tests of find's. Caches don't count.
files_in() (
  cd "$clone" || exit
  LC_ALL=C line_break=$(printf '\001')
  while IFS= read -r entry; do
    case $entry in *"$line_break"*) entry=$(printf '%s/' "$entry" | tr '\001' '\n') && entry=${entry%/} ;; esac
    [ -e "$entry/CACHEDIR.TAG" ] || [ -e "$entry/pyvenv.cfg" ] ||
      find_uncached "./$entry" \( -type f -o -type l \) "$@" -print0 2>/dev/null
  done | as_lines | LC_ALL=C sed 's,^\./,,'
)

# What has been written in those since the last command began or ended.
rewritten() { files_in -newer "$own/VIBE_SETTLED" <"$own/VIBE_GENERATED"; }

before_command() {
  loose >"$own/VIBE_BEFORE.$$"
  rewritten >>"$own/VIBE_EDITED"
  touch "$own/VIBE_SETTLED"
}

after_command() {
  if [ -s "$own/VIBE_EDITED" ] && rewritten >"$own/VIBE_REMADE.$$"; then
    without "$own/VIBE_REMADE.$$" <"$own/VIBE_EDITED" >"$own/VIBE_EDITED.$$" && mv "$own/VIBE_EDITED.$$" "$own/VIBE_EDITED"
  fi
  loose | without "$own/VIBE_BEFORE.$$" >>"$own/VIBE_GENERATED"
  touch "$own/VIBE_SETTLED"
  rm -f "$own/VIBE_BEFORE.$$" "$own/VIBE_REMADE.$$"
}
