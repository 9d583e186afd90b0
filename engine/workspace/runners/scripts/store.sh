# Takes the history of $commit into the objects that all of a project's runs share. Vibe removes nothing from those.
read -r store <"$own/objects/info/alternates" && mkdir -p "$store/pack" "$store/sent" || exit
GIT_OBJECT_DIRECTORY=$store own_git index-pack --stdin >/dev/null && : >"$store/sent/$commit"
