# Prints an archive of the files that strays.sh has listed. BusyBox may be built with a tar that can't read a list.
cd "$clone" || exit
export LC_ALL=C
if printf '%s\000' "$own/VIBE_LIST" | tar -c -f - --null -T - >/dev/null 2>&1; then
  sed 's,^,./,' "$own/VIBE_LIST" | tr '\001\n' '\n\000' | tar -c -f - --null -T -
else
  eval "tar -c -f - $(sed "s/'/'\\\\''/g; s,^,'./,; s/\$/'/" "$own/VIBE_LIST" | tr '\001\n' '\n ')"
fi
