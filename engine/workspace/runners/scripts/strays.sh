# Lists what the clone holds that was not fetched, and that neither setup nor a check made. Caches don't count.
# With $keeps, its stashes become a file among those.
[ -d "$clone" ] || exit 0
cd "$clone" || exit
find_uncached . \( -type d ! -perm -500 -o -type f ! -perm -400 \) -exec chmod u+rX {} \; 2>/dev/null

stashes=
if git --git-dir=.git rev-parse --quiet --verify refs/stash >/dev/null 2>&1; then
  if [ -z "$keeps" ]; then
    git --git-dir=.git log --walk-reflogs --format=%gd refs/stash
  else
    stashes=vibe-stashes.patch
    echo "/$stashes" >>"$own/info/exclude"
    git --git-dir=.git log --walk-reflogs --patch --binary -m --first-parent refs/stash >$stashes || exit
  fi
fi
{
  {
    [ -z "$stashes" ] || echo $stashes
    { loose; own_git ls-files -z --stage | as_lines | LC_ALL=C sed -n 's/^160000 [^	]*	//p'; } |
      without "$own/VIBE_GENERATED" "$own/VIBE_SENT"
    # No fetch has taken an edit that git couldn't read.
    own_git diff-files -z --name-only --ignore-submodules | as_lines
    cat "$own/VIBE_EDITED"
  } | files_in
  rewritten
  files_in -newer "$own/VIBE_SENT" <"$own/VIBE_SENT"
} | LC_ALL=C sort -u >"$own/VIBE_LIST" || exit
head -n 1000 "$own/VIBE_LIST"
