# Unpacks the input into the clone. Those $paths are then the clone's own, and are never fetched.
# An edit to what came earlier is known by its time, which this parcel is about to hide.
printf '%s\n' "$paths" >"$own/VIBE_PARCEL"
without "$own/VIBE_PARCEL" <"$own/VIBE_SENT" | files_in -newer "$own/VIBE_SENT" >>"$own/VIBE_EDITED"
printf '%s\n' "$patterns" >>"$own/info/exclude" && tar -x -o -m -f - -C "$clone" || exit
cat >/dev/null
cat "$own/VIBE_PARCEL" >>"$own/VIBE_SENT"
