# Prints a line of the clone's id, its head, the tree that home last agreed with, the tree of the files now and any remarks,
# and then the objects that home lacks. Prints "none" if there is no clone.
id=$(cat "$own/VIBE_ID" 2>/dev/null) && cd "$clone" 2>/dev/null || { echo none && exit 0; }
read -r head <"$own/VIBE_HEAD"
[ "$id" = "$known" ] || agreed=$(own_git rev-parse "$head^{tree}") || exit
[ ! -e "$own/index.lock" ] || rm "$own/index.lock"
# 1 means that some file could not be read, or is in a repository that has no commit.
errors=$(own_git add --all --ignore-errors 2>&1) || [ $? = 1 ] || { echo "$errors" >&2 && exit 1; }
tree=$(own_git write-tree) || exit
remarks=
[ ! -e "$own/VIBE_SET_UP" ] || remarks=set-up
[ -e .git/HEAD ] || remarks="$remarks no-git"
echo "$id $head $agreed $tree $remarks"
[ "$tree" = "$agreed" ] || printf '%s\n^%s\n' "$tree" "$agreed" | own_git pack-objects --revs --stdout --quiet
