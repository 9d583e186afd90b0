# Takes objects from the input, and changes the files from the tree $from to $to. If $head is given, the clone's branch is
# moved there, and whatever git was in the middle of is forgotten.
cd "$clone" || exit
[ -z "$packed" ] || own_git index-pack --stdin >/dev/null || exit
own_git read-tree -m -u "$from" "$to" || exit
[ -n "$head" ] || exit 0

plain_git() { git -c core.hooksPath=/dev/null -c core.fsmonitor=false --git-dir=.git "$@"; }
if ! plain_git rev-parse --git-dir >/dev/null 2>&1; then
  rm -rf .git
  git init --quiet --template= $format && mkdir .git/info || exit
  printf '%s\n' "$own/objects" >.git/objects/info/alternates
  ln -s "$own/info/exclude" .git/info/exclude
  [ ! -e "$own/shallow" ] || cp "$own/shallow" .git/
  cp "$own/index" .git/
  cat "$own/VIBE_CONFIG" >>.git/config
fi
rm -rf .git/*.lock .git/rebase-apply .git/rebase-merge .git/sequencer
plain_git update-ref "refs/heads/$base" "$base_commit"
plain_git update-ref "refs/heads/$branch" "$head" && plain_git symbolic-ref HEAD "refs/heads/$branch" || exit
plain_git reset --quiet && echo "$head" >"$own/VIBE_HEAD"
