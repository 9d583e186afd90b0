# Lasts as long as a host is in the place. It answers each line that the host sends, and once those stop, for any reason, it
# ends all that the host started. So no agent works on unseen.

# sshd starts no login shell for a command, and that is where most people set their PATH.
[ -z "$SSH_CONNECTION" ] || PATH=$("$SHELL" -lc 'echo; printenv PATH' </dev/null 2>/dev/null | tail -n 1):$PATH
PATH=${PATH#:}
for program in git tar awk sed grep find mkfifo; do
  command -v $program >/dev/null || { echo "$program is not installed there. Install it." >&2 && exit 1; }
done
(umask 077 && mkdir -p "$folder/lease-$lease") && cd "$folder" && mkfifo "lease-$lease/calls" || exit
trap '' HUP PIPE
for dead in $earlier; do
  stop_marked "$dead/"
  rm -rf "lease-$dead"
done
pwd -P
printf '%s\n' "$PATH"

# Held open for writing too, the pipe has no end.
VIBE_LEASE=$lease/calls cat <>"lease-$lease/calls" &
exec 3<&0
while read -r _; do
  : >"lease-$lease/beat"
  echo
done <&3 2>/dev/null &
reader=$!
# A lost connection need not end the input.
{
  while VIBE_LEASE=$lease/timer sleep "$patience" && rm "lease-$lease/beat"; do :; done
  kill $reader
} >/dev/null 2>&1 &
watcher=$!
wait $reader 2>/dev/null
kill $watcher 2>/dev/null
stop_marked "$lease/"
rm -rf "lease-$lease"
rmdir "$PWD" 2>/dev/null
exit 0
