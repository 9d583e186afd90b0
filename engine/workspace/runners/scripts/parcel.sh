# Unpacks the input into the clone. Those $paths are then the clone's own, and are never fetched.
printf '%s\n' "$patterns" >>"$own/info/exclude" && tar -x -o -m -f - -C "$clone" || exit
cat >/dev/null
printf '%s\n' "$paths" >>"$own/VIBE_SENT"
