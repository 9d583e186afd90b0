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

end() {
  stop_marked "$lease/"
  rm -rf "lease-$lease"
  rmdir "$PWD" 2>/dev/null
}

# A loop's `read` would end at the end of the input, if this did not hold the pipe open for writing too.
VIBE_LEASE=$lease/calls cat <>"lease-$lease/calls" &
: >"lease-$lease/beat"
# This script is a subshell, so $$ is its parent.
keeper=$(exec sh -c 'echo $PPID')
trap 'kill $timer; rm -f "lease-$lease/beat"' USR1
exec 3<&0
(
  while read -r _; do
    : >"lease-$lease/beat"
    echo
  done <&3 2>/dev/null
  kill -s USR1 $keeper
) &
reader=$!
# A lost connection need not end the input.
while [ -e "lease-$lease/beat" ] && kill -0 $reader; do
  rm "lease-$lease/beat"
  sleep "$patience" &
  timer=$!
  wait $timer
done 2>/dev/null
trap '' USR1
kill $reader $timer 2>/dev/null
end
