# Makes an empty clone. Prints the commits that need not be sent.
chmod -R u+w "$clone" 2>/dev/null
rm -rf "$clone" "$own"
mkdir -p "$clone" "$store/pack" "$store/sent" && own_git init --quiet --template= $format && mkdir "$own/info" || exit
printf '%s\n' "$store" ${borrowed:+"$borrowed"} >"$own/objects/info/alternates"
[ -z "$shallow" ] || printf '%s' "$shallow" >"$own/shallow"
: >"$own/VIBE_GENERATED"
: >"$own/VIBE_SENT"
printf '%s\n' "$excludes" >"$own/info/exclude"
printf '%s\n' "$config" >"$own/VIBE_CONFIG"
ls -t "$store/sent" | head -n 50
