# Plays the script $2 in the worktree, and notes in $1/ledger where the markers were before and after. See ledger.ts.
# A move that git refuses is a move like any other, so errors only go to $1/output.
ledger=$1/ledger
exec </dev/null >>"$1/output" 2>&1
export GIT_CEILING_DIRECTORIES="${PWD%/*}" GIT_EDITOR=true
pattern='marker-[0-9]*-'

note() {
  echo "$1" $(grep -ao "$pattern") >>"$ledger"
}

files() {
  grep -rah --exclude-dir=.git "$pattern" .
}

add() {
  case $1 in */*) mkdir -p "${1%/*}" ;; esac
  echo "$marker" >>"$1"
}

commit() {
  git add -A
  git commit -q --no-verify -m "A commit" "$@"
}

enter_submodule() {
  [ -e vendor/.git ] || git submodule -q update --init vendor
  [ -e vendor/.git ] && cd vendor
}

files | note before
git grep -ah "$pattern" HEAD -- | note committed
. "$2"
{
  files
  git grep -ah "$pattern" $(git rev-parse --branches='vibe/*') --
} | note after
echo end >>"$ledger"
