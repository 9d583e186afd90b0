# Unpacks the hooks from the input, if there are any. A clone counts only once it has its id.
[ -z "$hooks" ] || { mkdir -p "$own/hooks" && tar -x -o -f - -C "$own/hooks" && cat >/dev/null; } || exit
echo "$id" >"$own/VIBE_ID"
