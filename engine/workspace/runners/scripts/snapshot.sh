# Prints a line of the clone's id, its head, the tree that home last agreed with, the tree of the files now and any remarks,
# and then the objects that home lacks. Prints "none" if there is no clone, and "bare" and a commit if that commit's history
# must be sent again.
[ -s "$own/VIBE_ID" ] && [ -d "$clone" ] || { echo none && exit 0; }
read -r id <"$own/VIBE_ID" && read -r head <"$own/VIBE_HEAD" && cd "$clone" || exit
# The project that it borrows objects from may have been moved.
lenders=$own/objects/info/alternates
[ -z "$borrowed" ] || grep -qxF "$borrowed" "$lenders" || printf '%s\n' "$(head -n 1 "$lenders")" "$borrowed" >"$lenders"
read -r first <"$own/VIBE_FIRST" && ! own_git cat-file -e "$first" 2>/dev/null && echo "bare $first" && exit 0
[ "$id" = "$known" ] || agreed=$(own_git rev-parse "$head^{tree}") || exit
[ ! -e "$own/index.lock" ] || rm "$own/index.lock"
# git doesn't look into a folder that it has once taken for a repository, though its `.git` may be gone by now.
own_git diff-index --cached "$head" | sed -n 's/^:[0-7]* 160000 [^	]*	//p' | own_git update-index --force-remove --stdin
# 1 means that some file could not be read, or is in a repository that has no commit.
errors=$(own_git add --all --ignore-errors 2>&1) || [ $? = 1 ] || { echo "$errors" >&2 && exit 1; }
tree=$(own_git write-tree) || exit
remarks=
[ ! -e "$own/VIBE_SET_UP" ] || remarks=set-up
[ -e .git/HEAD ] || remarks="$remarks no-git"
[ -z "$(plain_git ls-files --unmerged 2>/dev/null)" ] || remarks="$remarks conflicts"
echo "$id $head $agreed $tree $remarks"
[ "$tree" = "$agreed" ] || printf '%s\n^%s\n' "$tree" "$agreed" | own_git pack-objects --revs --stdout --quiet
