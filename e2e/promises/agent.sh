# An ACP agent that starts in a millisecond. $1 is the folder in which the test leaves its scripts.
# A turn plays turn.sh, once, and otherwise repair.sh. If there is a file `hold`, the turn lasts until it is cancelled.
scripts=$1

reply() {
  printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"
}

take_turn() {
  script=$scripts/repair.sh
  if [ -e "$scripts/turn.sh" ]; then
    script=$scripts/playing.sh
    mv "$scripts/turn.sh" "$script"
  fi
  sh "${0%/*}/play.sh" "$scripts" "$script"
  if [ -e "$scripts/hold" ]; then mv "$scripts/hold" "$scripts/holding"; else reply '{"stopReason":"end_turn"}'; fi
}

while IFS= read -r line; do
  case $line in *'"id":'*)
    id=${line#*'"id":'}
    id=${id%%[,\}]*}
    ;;
  esac
  case $line in
    *'"method":"initialize"'*) reply '{"protocolVersion":1,"agentCapabilities":{"sessionCapabilities":{"resume":{}}}}' ;;
    *'"method":"session/new"'*) reply '{"sessionId":"only"}' ;;
    *'"method":"session/prompt"'*) take_turn ;;
    *'"method":"session/cancel"'*) [ -e "$scripts/holding" ] && reply '{"stopReason":"cancelled"}' ;;
    *'"id":'*) reply '{}' ;;
  esac
done
exit 0
