# What an agent starts as Vibe's MCP server. It asks the host to join its two pipes, through the lease's pipe in $1.
[ -p "$1" ] && rm -f "$1-$$.in" "$1-$$.out" && mkfifo "$1-$$.in" "$1-$$.out" && echo $$ >"$1" || exit
cat "$1-$$.out" &
# BusyBox's cat locks the pipe while it waits for a socket, so the other end couldn't read what it had written.
dd bs=65536 >"$1-$$.in" 2>/dev/null
