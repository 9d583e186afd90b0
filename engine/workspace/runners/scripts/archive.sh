# Prints an archive of the files that strays.sh has listed. BusyBox may be built with a tar that can't read a list.
cd "$clone" || exit
if echo "$own/VIBE_LIST" | tar -c -f - -T - >/dev/null 2>&1; then
  tar -c -f - -T "$own/VIBE_LIST"
else
  set -f
  IFS='
'
  tar -c -f - $(cat "$own/VIBE_LIST")
fi
