# Finding and ending a run's processes with only a shell. Each has VIBE_LEASE in its environment, and passes it on.

# Each live process: its pid, parent, group and, on Linux, its start in hundredths of a second since boot.
process_table() {
  if [ -r /proc/self/stat ]; then
    cat /proc/[0-9]*/stat 2>/dev/null | sed 's/ (.*) / /' | awk '$2 != "Z" { print $1, $3, $4, $21 }'
  else
    ps -A -o pid= -o ppid= -o pgid=
  fi
}

marked() {
  if [ -r /proc/self/stat ]; then
    grep -lsa "VIBE_LEASE=$1" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -AEww -o pid= -o command= | awk -v mark="$1" 'index($0, "VIBE_LEASE=" mark) { print $1 }'
  fi
}

# Turns pids into those of the table, or of `kill`, as $1 says. They differ in the sandbox under root, whose /proc is that of
# the namespace around its own.
pids_for() (
  user=$1 && shift
  depth=$([ $# = 0 ] || awk '/^NSpid/ { print NF }' /proc/self/status 2>/dev/null)
  [ "${depth:-2}" -gt 2 ] || { echo "$*" && exit; }
  cat /proc/[0-9]*/status 2>/dev/null | awk -v user="$user" -v depth="$depth" -v pids=" $* " '
    BEGIN { from = user == "kill" ? 2 : depth; to = user == "kill" ? depth : 2 }
    /^NSpid/ && NF >= depth && index(pids, " " $from " ") { print $to }'
)

# The table's rows for the processes whose mark begins with $1 or whose pid is in $2, their descendants, and the groups
# that they lead. The descendants of $3 are left out.
members() {
  seeds=$(echo $(marked "$1") $2)
  [ -n "$seeds" ] || return 0
  process_table | awk -v seeds="$seeds" -v spared="$(pids_for table $3)" '
    { row[$1] = $0; parent[$1] = $2; group[$1] = $3 }
    END {
      split(seeds, list, " ")
      for (each in list) found[list[each]] = 1
      safe[spared] = 1
      do {
        grew = 0
        for (pid in row) {
          if (!(pid in found) && (parent[pid] in found || group[pid] in found)) grew = found[pid] = 1
          if (!(pid in safe) && parent[pid] in safe) grew = safe[pid] = 1
        }
      } while (grew)
      for (pid in row) if (pid in found && !(pid in safe)) print row[pid]
    }'
}

# Asks with the signal $3, or TERM, and kills what is left after about three seconds.
stop_marked() {
  known= tries=0
  while known=$(members "$1" "$known" "$2" | cut -d' ' -f1) && [ -n "$known" ] && [ $tries -lt 90 ]; do
    [ $tries != 0 ] || kill -s "${3:-TERM}" $(pids_for kill $known)
    [ $tries -lt 45 ] || kill -s KILL $(pids_for kill $known)
    tries=$((tries + 1))
    sleep 0.05
  done 2>/dev/null
}
