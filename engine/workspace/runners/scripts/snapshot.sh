# Prints the clone's id, the tree that home last agreed with, the tree of the files now and whether a shell or a dev server
# has run the setup, and then the objects that home lacks. Prints "none" if there is no clone.
id=$(cat "$own/VIBE_ID" 2>/dev/null) && cd "$clone" 2>/dev/null || { echo none && exit 0; }
[ "$id" = "$known" ] || agreed=$(own_git rev-parse "$(cat "$own/VIBE_HEAD")^{tree}") || exit
rm -f "$own/index.lock"
# 1 means that some file could not be read, or is in a repository that has no commit.
own_git add --all --ignore-errors 2>"$own/VIBE_ERRORS" || [ $? = 1 ] || { cat "$own/VIBE_ERRORS" >&2 && exit 1; }
tree=$(own_git write-tree) || exit
echo "$id $agreed $tree $([ ! -e "$own/VIBE_SET_UP" ] || echo set-up)"
[ "$tree" = "$agreed" ] || printf '%s\n^%s\n' "$tree" "$agreed" | own_git pack-objects --revs --stdout --quiet
