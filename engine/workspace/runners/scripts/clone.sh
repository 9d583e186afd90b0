# The run's files are in $clone. Vibe measures them with a repository of its own, $own, so that nothing which an agent does
# to the clone's `.git` can hide a file.
own=$clone.git

own_git() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 HOME=$own XDG_CONFIG_HOME=$own \
    git -c core.quotePath=false -c core.safecrlf=false -c gc.auto=0 --git-dir="$own" --work-tree="$clone" "$@"
}

# The clone's own git, for a script that is in the clone.
plain_git() { git -c core.hooksPath=/dev/null -c core.fsmonitor=false --git-dir=.git "$@"; }
