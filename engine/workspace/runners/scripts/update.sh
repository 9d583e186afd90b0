# Takes objects from the input, and changes the files from the tree $from to $to. If $head is given, the clone's branch is
# moved there, and whatever git was in the middle of is forgotten.
cd "$clone" || exit
[ -z "$packed" ] || own_git index-pack --stdin >/dev/null || exit
own_git read-tree -m -u "$from" "$to" || exit
[ -n "$head" ] || exit 0

# After a rewind, what only a later turn ignored would pass for a new edit. In an ignored folder, it is kept.
if [ -e "$own/VIBE_HEAD" ] && ! own_git merge-base --is-ancestor "$(cat "$own/VIBE_HEAD")" "$head"; then
  echo '/vibe-set-aside-*/' >>"$own/info/exclude"
  own_git ls-files -z --others --exclude-standard --directory --no-empty-directory | tr '\000' '\n' |
    while IFS= read -r entry; do
      aside=vibe-set-aside-$$/${entry%/}
      mkdir -p "${aside%/*}" && mv "./${entry%/}" "$aside"
    done
fi

if ! plain_git cat-file -e "$head" 2>/dev/null; then
  rm -rf .git
  git init --quiet --template= $format && mkdir .git/info || exit
  printf '%s\n' "$own/objects" >.git/objects/info/alternates
  ln -s "$own/info/exclude" .git/info/exclude
  [ ! -e "$own/shallow" ] || cp "$own/shallow" .git/
  cp "$own/index" .git/
  cat "$own/VIBE_CONFIG" >>.git/config
fi
rm -rf .git/*.lock .git/rebase-apply .git/rebase-merge .git/sequencer ".git/refs/heads/$branch.lock"
plain_git update-ref "refs/heads/$base" "$base_commit" 2>/dev/null
# A branch of the agent's may have taken the name, as `vibe` does that of `vibe/1a`.
plain_git update-ref "refs/heads/$branch" "$head" && plain_git symbolic-ref HEAD "refs/heads/$branch" ||
  plain_git update-ref --no-deref HEAD "$head" || exit
plain_git reset --quiet && echo "$head" >"$own/VIBE_HEAD.new" && mv "$own/VIBE_HEAD.new" "$own/VIBE_HEAD"
