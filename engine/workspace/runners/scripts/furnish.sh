# Gives the clone the user's settings for git, and their hooks from the input, in place of any that it has.
printf '%s\n' "$config" >"$own/VIBE_CONFIG" && rm -rf "$own/hooks" || exit
[ -z "$hooks" ] || { mkdir "$own/hooks" && tar -x -o -f - -C "$own/hooks" && cat >/dev/null; } || exit
# A clone counts only once it has its id.
[ -z "$id" ] || echo "$id" >"$own/VIBE_ID"
