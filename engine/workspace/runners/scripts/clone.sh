# The run's files are in $clone. Vibe measures them with a repository of its own, $own, so that nothing which an agent does
# to the clone's `.git` can hide a file.
own=$clone.git

own_git() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 HOME=$own XDG_CONFIG_HOME=$own \
    git -c core.quotePath=false -c core.safecrlf=false -c gc.auto=0 --git-dir="$own" --work-tree="$clone" "$@"
}

# The files and folders that are not fetched, a line each.
loose() (
  cd "$clone" && own_git ls-files --others --directory --no-empty-directory "$@"
)
