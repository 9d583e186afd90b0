# Lists what the clone holds that was not fetched, and that neither setup nor a check made. Caches don't count.
cd "$clone" 2>/dev/null || exit 0

files_in() {
  while IFS= read -r entry; do
    find "./${entry%/}" \( $caches \) -prune -o \( -type f -o -type l \) "$@" -print 2>/dev/null
  done
}

if git --git-dir=.git rev-parse --quiet --verify refs/stash >/dev/null 2>&1; then
  git --git-dir=.git log --walk-reflogs --patch --binary -m --first-parent refs/stash >vibe-stashes.patch
  echo ./vibe-stashes.patch
fi >"$own/VIBE_STRAYS"
set -f
{
  cat "$own/VIBE_STRAYS"
  { loose; own_git ls-files --stage | sed -n 's/^160000 [^	]*	//p'; } | sed 's,/$,,' |
    awk 'FILENAME != "-" { sub("/$", ""); known[$0] = 1; next } !($0 in known)' "$own/VIBE_GENERATED" "$own/VIBE_SENT" - |
    files_in
  files_in -newer "$own/VIBE_SENT" <"$own/VIBE_SENT"
} | sort -u >"$own/VIBE_LIST"
head -n 1000 "$own/VIBE_LIST"
