# Has the hooks judge a commit of the run's whole change. Home makes the one that lands, with the message that they leave.
rm -f .git/COMMIT_EDITMSG "$own/VIBE_VERDICT"
printf '%s' "$message" >"$own/VIBE_MESSAGE"
plain_git read-tree --reset "$head" && plain_git update-ref --no-deref HEAD "$parent" || exit 128
git -c include.path="$own/VIBE_CONFIG" commit --quiet --allow-empty --no-gpg-sign --cleanup=whitespace --file "$own/VIBE_MESSAGE"
code=$?
if [ $code = 0 ]; then
  git log -1 --no-show-signature --format=%B
elif [ -e .git/COMMIT_EDITMSG ]; then
  printf '%s' "$message"
fi >"$own/VIBE_VERDICT"
plain_git symbolic-ref HEAD "refs/heads/$branch"
exit $code
