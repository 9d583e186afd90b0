# For each process of $mark that doesn't descend from $spared: its pid, parent, age in milliseconds and command line.
now=$(awk '{ printf "%.0f", $1 * 100 }' /proc/uptime) || exit 0
members "$mark" "" "$spared" | while read -r pid parent _ start; do
  printf '%s %s %s %s\n' "$pid" "$parent" $(((now - start) * 10)) "$(tr '\0\n' '  ' <"/proc/$pid/cmdline")"
done 2>/dev/null
