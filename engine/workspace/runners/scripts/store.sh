# Takes the history of $commit into the objects that all of a project's runs share. Nothing is ever removed from those.
GIT_OBJECT_DIRECTORY=$store own_git index-pack --stdin >/dev/null && : >"$store/sent/$commit"
